import { Clock } from '../generated/records';

export const clock = changetype<Clock>(memory.data<i32>([1, 0]));

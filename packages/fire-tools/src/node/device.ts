export { requestNodeDevice as requestDevice } from '@orrery/fire-gpu/node';

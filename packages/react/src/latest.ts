import { type RefObject, useInsertionEffect, useRef } from 'react';

/** The value of the last render that was committed, for callbacks that must not restart an effect. */
export function useLatest<Value>(value: Value): Readonly<RefObject<Value>> {
  const latest = useRef(value);
  useInsertionEffect(() => {
    latest.current = value;
  });
  return latest;
}

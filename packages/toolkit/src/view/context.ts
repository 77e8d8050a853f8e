import { type Context, createContext } from 'preact';
import { useContext, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Operations } from '../operations/operation.js';
import { coalesce } from './coalesce.js';
import type { OperationRequest, OperationResult, ViewSession } from './session.js';

export const SessionContext: Context<ViewSession> = /* @__PURE__ */ createContext<ViewSession>(
  undefined as never,
);

export const useSession = (): ViewSession => useContext(SessionContext);

/** The result of a reading operation, kept up to date. Until a new answer comes, it gives the last one. */
export function useReading<Op extends keyof Operations>(
  request: OperationRequest<Op>,
): OperationResult<Op> | undefined {
  const session = useSession();
  const [result, setResult] = useState<OperationResult<Op>>();
  const latest = useRef(request);
  latest.current = request;
  const read = useMemo(() => coalesce(async () => setResult(await session.read(latest.current))), [session]);
  useEffect(() => void read(), [read, JSON.stringify(request), session.panelVersion.value]);
  return result;
}

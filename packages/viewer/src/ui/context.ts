import type { OperationName, WorkbenchResult } from '@orrery/workbench';
import { type Context, createContext } from 'preact';
import { useContext, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { coalesce } from '../session/activity.js';
import type { Request, Session } from '../session/session.js';

export const SessionContext: Context<Session> = /* @__PURE__ */ createContext<Session>(undefined as never);

export const useSession = (): Session => useContext(SessionContext);

/** The result of a reading operation, kept up to date. Until a new answer comes, it gives the last one. */
export function useReading<Op extends OperationName>(request: Request<Op>): WorkbenchResult<Op> | undefined {
  const session = useSession();
  const [result, setResult] = useState<WorkbenchResult<Op>>();
  const latest = useRef(request);
  latest.current = request;
  const read = useMemo(() => coalesce(async () => setResult(await session.read(latest.current))), [session]);
  useEffect(() => void read(), [read, JSON.stringify(request), session.panelVersion.value]);
  return result;
}

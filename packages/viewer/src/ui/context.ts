import * as shared from '@orrery/toolkit/view';
import type { OperationName, WorkbenchResult } from '@orrery/workbench/core';
import type { Request, Session } from '../session/session.js';

// The hooks that plug-ins use, with all that the viewer knows of its session and the workbench's operations.

export const useSession = shared.useSession as () => Session;

export const useReading = shared.useReading as <Op extends OperationName>(
  request: Request<Op>,
) => WorkbenchResult<Op> | undefined;

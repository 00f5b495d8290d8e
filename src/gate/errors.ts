import { UserError } from '../text/errors.ts';

/** A plan asked for something that its stage is not granted. */
export class DeniedError extends UserError {
  override readonly name: string = 'DeniedError';

  constructor(objection: string) {
    super(`The gate denied an action: ${objection}`);
  }
}

/** GitHub keeps a change as a suggestion until a maintainer approves it. The rest of the plan goes on. */
export class HeldError extends UserError {
  override readonly name: string = 'HeldError';

  constructor(what: string) {
    super(`GitHub holds ${what} as a suggestion, which a maintainer can approve on the issue.`);
  }
}

export class LimitError extends UserError {
  override readonly name: string = 'LimitError';
  /** `repository`: no other target can be written to either. */
  readonly scope: 'target' | 'repository';

  constructor(scope: LimitError['scope'], cause: string, advice: string) {
    super(cause, advice);
    this.scope = scope;
  }
}

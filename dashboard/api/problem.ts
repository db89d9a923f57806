interface Details {
  /** The API's name for what was wrong, such as `events[2]`. */
  field?: string;
  /** What was sent there, if it was one item of a list. */
  item?: unknown;
  status?: number;
  code?: string;
}

/** A refusal by the API or by a form, or a call that got no answer. */
export class Problem extends Error {
  readonly field?: string;
  readonly item?: unknown;
  readonly status?: number;
  readonly code?: string;

  constructor(message: string, details: Details = {}) {
    super(message);
    Object.assign(this, details);
  }
}

/** For `catch`, where a thing may not exist. */
export const nullIfMissing = (problem: Problem) => (problem.status === 404 ? null : Promise.reject(problem));

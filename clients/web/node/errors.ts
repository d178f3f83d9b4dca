/** Errors hold a stable code and its values. The screens have the sentences. */

export class SparError extends Error {
  constructor(
    readonly code: string,
    readonly values: Readonly<Record<string, unknown>> = {},
  ) {
    super(code);
  }
}

/** Bytes or values that the specification says to refuse. */
export class Malformed extends SparError {
  constructor(code = "malformed", values: Readonly<Record<string, unknown>> = {}) {
    super(code, values);
  }
}

/** What `read` gives, or null if it finds its input malformed. */
export function unlessMalformed<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof Malformed) return null;
    throw error;
  }
}

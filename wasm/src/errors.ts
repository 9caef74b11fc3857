/** The base of every error that weft throws. Its message starts with the function's name. */
export class WeftError extends Error {
  override name = "Error";
}

/** Shapes that do not broadcast, align or fit. */
export class ShapeError extends WeftError {
  override name = "ShapeError";
}

/** A dtype, or a type of argument, that the function does not accept. */
export class DTypeError extends WeftError {
  override name = "DTypeError";
}

/** An index or an axis that is out of range or malformed. */
export class IndexError extends WeftError {
  override name = "IndexError";
}

/** Any other bad argument, an array that was disposed included. */
export class ValueError extends WeftError {
  override name = "ValueError";
}

/** A file whose contents are wrong. */
export class IoError extends WeftError {
  override name = "IoError";
}

/** An allocation that failed. Existing arrays stay valid. */
export class MemoryError extends WeftError {
  override name = "MemoryError";
}

/** A device that is missing, or not the one that the other operands are on. */
export class DeviceError extends WeftError {
  override name = "DeviceError";
}

/** Something that cannot be done to an array while a transform is tracing it. */
export class TraceError extends WeftError {
  override name = "TraceError";
}

/** A user's text for a message, with control and direction characters as escapes. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export const errorClasses = {
  DeviceError,
  DTypeError,
  Error: WeftError,
  IndexError,
  IoError,
  MemoryError,
  ShapeError,
  TraceError,
  ValueError,
};

/** Readers that take a value of one exact shape, and refuse any other as malformed. */

import type { Bytes } from "../bytes.ts";
import { Malformed } from "../errors.ts";

export function must(condition: boolean, code?: string): asserts condition {
  if (!condition) throw new Malformed(code);
}

export function int(value: unknown, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  must(typeof value === "number" && Number.isInteger(value) && value >= least && value <= most);
  return value;
}

export function flag(value: unknown): boolean {
  return int(value, 0, 1) === 1;
}

export function bin(value: unknown, length?: number): Bytes {
  must(value instanceof Uint8Array && (length === undefined || value.length === length));
  return value;
}

export function bin32(value: unknown): Bytes {
  return bin(value, 32);
}

/** A string of up to `most` code points. */
export function text(value: unknown, most = Infinity): string {
  must(typeof value === "string" && [...value].length <= most);
  return value;
}

export function oneOf<const T extends string>(value: unknown, choices: readonly T[]): T {
  const choice = choices.find((each) => each === value);
  must(choice !== undefined);
  return choice;
}

/** An array of exactly `length` items. */
export function tuple(value: unknown, length: number): readonly unknown[] {
  must(Array.isArray(value) && value.length === length);
  return value;
}

/** An array of exactly `length` items of one shape. */
export function vector<T>(value: unknown, length: number, read: (item: unknown) => T): T[] {
  return tuple(value, length).map((item) => read(item));
}

/** An array of up to `most` items of one shape. */
export function list<T>(value: unknown, most: number, read: (item: unknown) => T): T[] {
  must(Array.isArray(value) && value.length <= most);
  return value.map((item) => read(item));
}

export function optional<T>(value: unknown, read: (item: unknown) => T): T | null {
  return value === null ? null : read(value);
}

/** The string that starts a frame. */
export function tagOf(frame: unknown): string {
  must(Array.isArray(frame));
  return text(frame[0]);
}

export function distinct(items: readonly (string | number)[]): boolean {
  return new Set(items).size === items.length;
}

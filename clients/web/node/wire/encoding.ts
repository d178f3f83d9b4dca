/**
 * The one byte encoding (specs/encoding.md). A general MessagePack library takes forms that must be
 * refused here, and the usual one drops a string's leading U+FEFF.
 */

import { type Bytes, concat, fromInteger, same, toInteger, utf8 } from "../bytes.ts";
import { Malformed } from "../errors.ts";

export type Value = null | number | string | Bytes | readonly Value[];

export const MAX_BYTES = 40_000;
const MAX_ITEMS = 256;
const MAX_DEPTH = 8;
const WIDTHS = [1, 2, 4, 8];

export function pack(value: Value): Bytes {
  const parts: Bytes[] = [];
  const write = (item: Value): void => {
    if (item === null) {
      parts.push(Uint8Array.of(0xc0));
    } else if (typeof item === "number") {
      parts.push(packInteger(item));
    } else if (typeof item === "string") {
      const text = utf8(item);
      const short = text.length < 32;
      parts.push(short ? Uint8Array.of(0xa0 + text.length) : header(0xd9, text.length), text);
    } else if (item instanceof Uint8Array) {
      parts.push(header(0xc4, item.length), item);
    } else {
      const count = item.length;
      parts.push(count < 16 ? Uint8Array.of(0x90 + count) : Uint8Array.of(0xdc, count >> 8, count));
      item.forEach(write);
    }
  };
  write(value);
  return concat(...parts);
}

/** `tag` and a length in one byte, or the next tag and a length in two. */
function header(tag: number, length: number): Bytes {
  return length < 256 ? Uint8Array.of(tag, length) : Uint8Array.of(tag + 1, length >> 8, length);
}

function packInteger(value: number): Bytes {
  if (value >= -32 && value < 128) return Uint8Array.of(value);
  const form = WIDTHS.findIndex((width) =>
    value >= 0 ? value < 2 ** (8 * width) : value >= -(2 ** (8 * width - 1)),
  );
  const digits = fromInteger(BigInt.asUintN(8 << form, BigInt(value)), 1 << form);
  return concat(Uint8Array.of((value >= 0 ? 0xcc : 0xd0) + form), digits);
}

export function unpack(bytes: Bytes): Value {
  if (bytes.length > MAX_BYTES) throw new Malformed();
  const value = new Reader(bytes).value(0);
  // Writing it again refuses every form but the shortest, and anything after the value.
  if (!same(pack(value), bytes)) throw new Malformed();
  return value;
}

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

class Reader {
  private offset = 0;

  constructor(private readonly bytes: Bytes) {}

  value(depth: number): Value {
    const tag = this.length(1);
    if (tag < 0x80) return tag;
    if (tag >= 0xe0) return tag - 256;
    if (tag >= 0x90 && tag < 0xa0) return this.array(tag - 0x90, depth);
    if (tag >= 0xa0 && tag < 0xc0) return this.string(tag - 0xa0);
    if (tag === 0xc0) return null;
    if (tag === 0xc4 || tag === 0xc5) return this.take(this.length(tag - 0xc3));
    if (tag >= 0xcc && tag <= 0xcf) return this.integer(1 << (tag - 0xcc), false);
    if (tag >= 0xd0 && tag <= 0xd3) return this.integer(1 << (tag - 0xd0), true);
    if (tag === 0xd9 || tag === 0xda) return this.string(this.length(tag - 0xd8));
    if (tag === 0xdc) return this.array(this.length(2), depth);
    throw new Malformed();
  }

  private take(length: number): Bytes {
    if (this.offset + length > this.bytes.length) throw new Malformed();
    this.offset += length;
    return this.bytes.subarray(this.offset - length, this.offset);
  }

  private length(width: number): number {
    return this.take(width).reduce((sum, byte) => 256 * sum + byte, 0);
  }

  private integer(width: number, signed: boolean): number {
    const digits = toInteger(this.take(width));
    const value = Number(signed ? BigInt.asIntN(8 * width, digits) : digits);
    if (!Number.isSafeInteger(value)) throw new Malformed();
    return value;
  }

  private string(length: number): string {
    const text = this.take(length);
    try {
      return UTF8.decode(text);
    } catch {
      throw new Malformed();
    }
  }

  private array(count: number, depth: number): Value[] {
    if (count > MAX_ITEMS || depth >= MAX_DEPTH) throw new Malformed();
    return Array.from({ length: count }, () => this.value(depth + 1));
  }
}

/** Ed25519, with the checks of CRYPTO-2 and CRYPTO-3. */

import type { EdwardsPoint } from "@noble/curves/abstract/edwards.js";
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE } from "@noble/curves/utils.js";
import { sha512 } from "@noble/hashes/sha2.js";

import { type Bytes, concat, hex, same } from "../bytes.ts";
import { bin32, must } from "../wire/shape.ts";

const { BASE, Fn, Fp } = ed25519.Point;
const P = Fp.ORDER;
const Y8 = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;
const SMALL_ORDER = [0n, 1n, P - 1n, Y8, P - Y8];

export function isKey(key: Bytes): boolean {
  const y = BigInt.asUintN(255, bytesToNumberLE(key));
  return key.length === 32 && y < P && !SMALL_ORDER.includes(y);
}

export function readKey(value: unknown): Bytes {
  const key = bin32(value);
  must(isKey(key));
  return key;
}

/** The library's own `verify` multiplies by the cofactor, and so takes more than CRYPTO-3 does. */
export function verifies(key: Bytes, message: Bytes, signature: Bytes): boolean {
  const A = isKey(key) && signature.length === 64 ? keyPoint(key) : null;
  const [R, S] = [signature.subarray(0, 32), bytesToNumberLE(signature.subarray(32))];
  if (A === null || S >= Fn.ORDER) return false;
  const k = bytesToNumberLE(sha512(concat(R, key, message))) % Fn.ORDER;
  return same(BASE.multiplyUnsafe(S).subtract(A.multiplyUnsafe(k)).toBytes(), R);
}

const MAX_KEY_POINTS = 16;
const keyPoints = new Map<string, EdwardsPoint>();

/** A table's few keys sign everything, so each is decoded once and keeps its multiples. */
function keyPoint(key: Bytes): EdwardsPoint | null {
  let point = keyPoints.get(hex(key));
  if (point === undefined) {
    try {
      point = ed25519.Point.fromBytes(key).precompute(5);
    } catch {
      return null;
    }
    if (keyPoints.size >= MAX_KEY_POINTS) keyPoints.clear();
    keyPoints.set(hex(key), point);
  }
  return point;
}

/** A player's long-term key pair. */
export class Signer {
  readonly key: Bytes;
  readonly #seed: Bytes;

  constructor(seed: Bytes) {
    this.#seed = seed;
    this.key = ed25519.getPublicKey(seed);
  }

  sign(message: Bytes): Bytes {
    return ed25519.sign(message, this.#seed);
  }
}

import { LimitReached } from '../../text/budget.ts';
import { counted } from '../../text/words.ts';

/** @limit Unpacked size of one container, beyond its allowed expansion | The rest is unexamined. */
const FREE_UNPACKED_BYTES = 32 * 1024 * 1024;
/** @limit Unpacked size of all containers of one input, beyond their allowed expansion | The rest is unexamined. */
const SHARED_UNPACKED_BYTES = 256 * 1024 * 1024;
/** @limit Expansion of a container, as a multiple of its packed size | The rest is unexamined. */
const MAX_EXPANSION = 100;
/** @limit Members of one archive, with those of the archives in it | The rest is unexamined. */
export const MAX_MEMBERS = 100_000;

/** What the containers of one input may unpack beyond their allowed expansion. Many small bombs use it up. */
export class Allowance {
  left: number = SHARED_UNPACKED_BYTES;
}

/** Bounds the work on one container and on all that is nested in it. */
export class Meter {
  /** Set once a limit is reached. Everything nested then stops. */
  exceeded: LimitReached | undefined;
  readonly #outermost: { position: number };
  readonly #allowance: Allowance;
  #packed = 0;
  #unpacked = 0;
  #borrowed = 0;
  #members = 0;

  constructor(allowance: Allowance, outermost: { position: number }) {
    this.#outermost = outermost;
    this.#allowance = allowance;
  }

  /** Only packed bytes that were used count, so that a large bomb is refused as early as a small one. */
  unpack(packed: number, unpacked: number): void {
    this.#packed += packed;
    this.#unpacked += unpacked;
    const excess = this.#unpacked - MAX_EXPANSION * Math.min(this.#packed, this.#outermost.position);
    if (excess <= this.#borrowed) return;
    this.#allowance.left -= excess - this.#borrowed;
    this.#borrowed = excess;
    if (excess > FREE_UNPACKED_BYTES || this.#allowance.left < 0) {
      this.#refuse(`it unpacks to more than ${MAX_EXPANSION} times its size`);
    }
  }

  countMember(): void {
    if (++this.#members > MAX_MEMBERS) this.#refuse(`it holds more than ${counted(MAX_MEMBERS, 'member')}`);
  }

  #refuse(reason: string): never {
    this.exceeded ??= new LimitReached(reason);
    throw this.exceeded;
  }
}

// A task is done by whichever thread claims it first.
import type { PortableChange } from '../../git/portable.ts';
import type { Task } from './task.ts';

export interface Offer {
  task: Task<PortableChange>;
  claim: Int32Array;
}

export const newClaim = (): Int32Array => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

export const takeClaim = (claim: Int32Array): boolean => Atomics.exchange(claim, 0, 1) === 0;

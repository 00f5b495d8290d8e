import { type Dictionary, entriesOf, parseValues, referenceOf, type Value } from './syntax.ts';

/** The numbered objects of a PDF, as far as it has been read. A later one replaces an earlier one. */
export class Objects {
  readonly values = new Map<number, Value>();
  encrypted = false;

  /** Takes in the text between two streams, and gives the number of its last object. */
  add(source: string): number | undefined {
    const values = parseValues(source);
    let number: number | undefined;
    values.forEach((value, at) => {
      this.encrypted ||= entriesOf(value).Encrypt !== undefined;
      if (value !== 'obj') return;
      number = Number(values[at - 2]);
      this.values.set(number, values[at + 1] ?? 'null');
    });
    return number;
  }

  /** An object stream lists numbers and offsets, and then holds the objects. */
  addPacked(source: string, { First: first }: Dictionary): void {
    const index = parseValues(source.slice(0, Number(first))).map(Number);
    for (let at = 0, done = 0; at + 1 < index.length; at += 2) {
      const start = Math.max(done, Number(first) + (index[at + 1] as number));
      done = Math.max(start, Number(first) + (index[at + 3] ?? source.length));
      this.values.set(index[at] as number, parseValues(source.slice(start, done))[0] ?? 'null');
    }
  }

  resolve(value: Value | undefined): Value | undefined {
    const number = referenceOf(value);
    return number === undefined ? value : this.values.get(number);
  }

  entries(value: Value | undefined): Dictionary {
    return entriesOf(this.resolve(value));
  }
}

import { visit } from 'jsonc-parser';

type Container = unknown[] | Record<string, unknown>;

/**
 * What a forgiving parser can read in text that starts with a JSON object: one value for each object at the top.
 * Where a key is given twice, lists are joined and `true` is kept, so that the second value hides nothing.
 */
export function readingsOf(text: string): unknown[] {
  const readings: unknown[] = [];
  for (let rest = text; rest.startsWith('{'); ) {
    const open: Container[] = [readings];
    let [key, end] = ['', rest.length];
    const add = (value: unknown): unknown => {
      const parent = open.at(-1) ?? [];
      if (Array.isArray(parent)) parent.push(value);
      else if (Array.isArray(parent[key]) && Array.isArray(value)) return parent[key];
      else if (parent[key] !== true) parent[key] = value;
      return value;
    };
    const close = (offset: number): void => {
      open.pop();
      if (open.length === 1) end = offset;
    };
    try {
      visit(rest, {
        onObjectBegin: () => void open.push(add(Object.create(null)) as Container),
        onArrayBegin: () => void open.push(add([]) as Container),
        onObjectEnd: close,
        onArrayEnd: close,
        onObjectProperty: (name) => {
          key = name;
        },
        onLiteralValue: (value, offset, length) => {
          // The start of a quote that was cut off could be found by chance.
          if (typeof value !== 'string' || (length > 1 && rest[offset + length - 1] === '"')) add(value);
        },
      });
    } catch (error) {
      // Nesting too deep for the stack ends the reading.
      if (!(error instanceof RangeError)) throw error;
    }
    const next = rest.indexOf('{', Math.max(1, end));
    rest = next < 0 ? '' : rest.slice(next);
  }
  return readings;
}

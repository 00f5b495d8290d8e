import { endOfString } from '../text/json.ts';

export interface JsonToken {
  /** The decoded string, or a number or keyword as written. */
  text: string;
  isKey: boolean;
  /** Where it is written, with its quotes. */
  start: number;
  end: number;
  /** The key that a value stands under, in full. */
  name: string | undefined;
  /** Such as `items[0].body`. Only the outermost steps are named. */
  path(): string;
}

/** The key or index that has been reached in an open object or array. */
type Step = string | number;

const NAMED_STEPS = 8;
const PLAIN_KEY = /^[a-z_][a-z_-]{0,39}$/i;

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function pathOf(open: readonly Step[]): string {
  return open
    .slice(0, NAMED_STEPS)
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${PLAIN_KEY.test(step) ? step : '*'}`))
    .join('')
    .replace(/^\./, '');
}

/** Every key and scalar of valid JSON in the order written, at any depth, with the values that a repeated key hides from `JSON.parse`. */
export function* jsonTokens(json: string): Generator<JsonToken> {
  const open: Step[] = [];
  const path = (): string => pathOf(open);
  const next = /["{}[\],]|[\w.+-]+/g;
  let previous = '';
  for (let match = next.exec(json); match; previous = match[0], match = next.exec(json)) {
    const [mark] = match;
    const inside = open.at(-1);
    const name = typeof inside === 'string' ? inside : undefined;
    if (mark === '{') open.push('');
    else if (mark === '[') open.push(0);
    else if (mark === '}' || mark === ']') open.pop();
    else if (mark === ',') {
      if (typeof inside === 'number') open[open.length - 1] = inside + 1;
    } else if (mark !== '"') yield { text: mark, isKey: false, start: match.index, end: next.lastIndex, name, path };
    else {
      next.lastIndex = endOfString(json, match.index);
      const text: string = JSON.parse(json.slice(match.index, next.lastIndex));
      const isKey = typeof inside === 'string' && (previous === '{' || previous === ',');
      if (isKey) open[open.length - 1] = text;
      yield { text, isKey, start: match.index, end: next.lastIndex, name, path };
    }
  }
}

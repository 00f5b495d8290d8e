const TRUE = ['1', 't', 'T', 'true', 'True', 'TRUE'];
const FALSE = ['0', 'f', 'F', 'false', 'False', 'FALSE'];
const MILLISECONDS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, μs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 36e5 };
const DURATION_PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy;
const INTEGER = /^(?:0x(?:_?[\da-f])+|0b(?:_?[01])+|0o?(?:_?[0-7])+|0|[1-9](?:_?\d)*)$/i;
const LONGEST_DURATION_MS = 2 ** 63 / 1e6;

function signed(text: string, magnitudeOf: (digits: string) => number | undefined): number | undefined {
  const magnitude = magnitudeOf(text.replace(/^[+-]/, ''));
  return magnitude && text.startsWith('-') ? -magnitude : magnitude;
}

/** As Go's `strconv.ParseBool` reads it. */
export function parseBoolean(text: string): boolean | undefined {
  return TRUE.includes(text) || (FALSE.includes(text) ? false : undefined);
}

/** As Go's `flag` package reads it: `0x10`, `0o20`, `020` and `1_6` are all 16. */
export function parseInteger(text: string): number | undefined {
  return signed(text, (digits) => {
    const value = Number(digits.replaceAll('_', '').replace(/^0(?=\d)/, '0o'));
    return INTEGER.test(digits) && Number.isSafeInteger(value) ? value : undefined;
  });
}

/** A Go duration such as `1m30s`, in milliseconds. */
export function parseDuration(text: string): number | undefined {
  return signed(text, (parts) => {
    if (parts === '0') return 0;
    let [total, read] = [0, 0];
    for (const [part, amount, unit = ''] of parts.matchAll(DURATION_PART)) {
      total += Number(amount) * (MILLISECONDS[unit] ?? 0);
      read += part.length;
    }
    return read > 0 && read === parts.length && total < LONGEST_DURATION_MS ? total : undefined;
  });
}

/** As Go prints a duration: `5m0s`, `1.5s`, `300ms`. */
export function formatDuration(milliseconds: number): string {
  const rounded = (value: number): number => Number(value.toFixed(6));
  if (milliseconds < 1000) return `${rounded(milliseconds)}ms`;
  const hours = Math.floor(milliseconds / 36e5);
  const minutes = Math.floor((milliseconds % 36e5) / 6e4);
  return `${hours ? `${hours}h` : ''}${hours || minutes ? `${minutes}m` : ''}${rounded((milliseconds % 6e4) / 1e3)}s`;
}

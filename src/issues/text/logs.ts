/** A frame of a stack trace: JavaScript and Java, Python, gdb and Rust, Go, Ruby. */
const FRAME = /^\s*(?:at \S.*[:(]|File ".*", line \d|#?\d+:? +(?:0x[\da-f]+|\S+::)|\S+\.go:\d+|(?:from )?\S+:\d+:in )/;
const ERROR =
  /\b(?:error|exception|panic|panicked|fatal|failed|failure|assertion|segfault|segmentation fault|traceback|caused by|undefined|cannot|denied)\b|[a-z](?:Error|Exception)\b|\bERR[_!]/i;
const ERROR_MESSAGE = /(?:error|exception|panic|fatal|caused by)(?:\[\w+\])?:|\bpanicked at\b|\bERR!/i;
const LINE_LENGTH = 300;

export const isFrame = (line: string): boolean => FRAME.test(line.slice(0, LINE_LENGTH));

/** In prose, "error" is an ordinary word, and only a pasted message counts. */
export const isErrorLine = (line: string, isCode: boolean): boolean => (isCode ? ERROR : ERROR_MESSAGE).test(line);

const gap = (characters: number): string => `[… ${characters} characters are not shown]`;

/** The distinct error lines that fit, the most telling and then the latest first, in their own order. */
function errorLinesIn(text: string, room: number): string[] {
  const lines = text.split('\n').map((line) => line.slice(0, LINE_LENGTH));
  // A log repeats one message with other times and counts.
  const distinct = new Map(
    lines.flatMap((line, at) => (isErrorLine(line, true) ? [[line.replace(/\d+/g, ''), at]] : [])),
  );
  const worth = (at: number): number => at + (isErrorLine(lines[at] ?? '', false) ? lines.length : 0);
  const [first, ...later] = [...distinct.values()].sort((a, b) => a - b);
  const kept = new Set<number>();
  let left = room;
  for (const at of first === undefined ? [] : [first, ...later.sort((a, b) => worth(b) - worth(a))]) {
    const withFrame = isFrame(lines[at + 1] ?? '') ? [at, at + 1] : [at];
    left -= withFrame.reduce((sum, line) => sum + (lines[line]?.length ?? 0) + 1, 0);
    if (left < 0) break;
    for (const line of withFrame) kept.add(line);
  }
  return lines.filter((_line, at) => kept.has(at));
}

/** At most about `most` characters of a text: its start, its end, and the error lines between them. */
export function condense(text: string, most: number): string {
  if (text.length <= most) return text;
  const share = Math.floor(most * 0.35);
  // Whole lines, unless a line is very long, and never half of a character.
  const head = text.slice(0, share).replace(/\n[^\n]{0,300}$|\p{Cs}$/u, '');
  const tail = text.slice(text.length - share).replace(/^[^\n]{0,300}\n|^\p{Cs}/u, '');
  const middle = text.slice(head.length, text.length - tail.length);
  const errors = errorLinesIn(middle, most - 2 * share);
  if (errors.length === 0) return [head, gap(middle.length), tail].join('\n');
  return [
    head,
    `[… of the next ${middle.length} characters only the error lines are shown]`,
    ...errors,
    '[…]',
    tail,
  ].join('\n');
}

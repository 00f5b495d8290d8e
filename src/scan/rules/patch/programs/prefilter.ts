// The ends of flows that a file may hold, found without parsing it.
import { type Format, formatByShebang, isScript } from '../../../../code/formats.ts';
import { lazy } from '../../../../text/memo.ts';
import { AnchorIndex } from '../../../anchors.ts';
import type { AnchorHit } from '../../../rule.ts';
import { addressesIn, FORGES, isLocal } from '../hosts.ts';
import { endsOfCommands, HOLDS_PROGRAM } from './command-filter.ts';
import { END, type Ends, holdsFlow } from './ends.ts';
import { type Term, terms } from './terms.ts';
import { endsOfUse } from './uses.ts';

/** Sinks that are spelt with a mark or two, too short to be anchors. */
const SHORT_SINKS: Record<Format, RegExp | undefined> = {
  ruby: /^[^#\n]*(?:`|%x|\bsh[ (])/m,
  other: /`|\bqx|\b(?:sh|bat) ["']/,
  javascript: /\$(?:\(.*\))?`/,
  notebook: /"\s*[!%]/,
};
/** The formats whose code is in another language's catalogue. */
const READ_AS: Record<Format, string | undefined> = { page: 'javascript', notebook: 'python' };

/** The language whose calls are sought in a format. A script or a file of no known kind may hold any. */
function languageOfCalls(format: Format): string | undefined {
  const isMixed = (isScript(format) && format !== 'powershell') || format === 'unknown' || format === 'other';
  return isMixed ? undefined : (READ_AS[format] ?? format);
}

/** A script without an ending is sought only for what its own language can say. `file` starts at its first line. */
export function formatToSeek(format: Format, file: Buffer): Format {
  return format === 'unknown' ? (formatByShebang(file.toString('latin1', 0, 200)) ?? format) : format;
}

export const programAnchors = (): readonly string[] => terms().anchors;

const index = lazy(() => new AnchorIndex([terms().anchors]));

function endsOfCalls(
  language: string | undefined,
  bytes: Buffer,
  hits: readonly AnchorHit[],
  text: () => string,
): Ends {
  const { lists } = terms();
  const needed = new Map<string, boolean>();
  let ends = 0;
  for (const { anchor, offset } of hits) {
    for (const term of lists[anchor] as Term[]) {
      const { needs } = term;
      if (
        (ends & term.ends) !== 0 ||
        (term.language && language && term.language !== language) ||
        (needs && needed.get(needs) === false)
      )
        continue;
      const found = endsOfUse(term, bytes, offset);
      if (found && needs && !needed.has(needs))
        needed.set(needs, hasWord(term.language === 'powershell' ? text().toLowerCase() : text(), needs));
      if (!needs || needed.get(needs)) ends |= found;
    }
  }
  return ends;
}

function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + word.length)) {
    if (!/[\w$]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

/** The ends that a part of a file reaches through these imports of the file, such as `post` or an alias of a module. */
export function endsOfImports(format: Format, imports: string, part: string): Ends {
  const lines = Buffer.from(imports, 'latin1');
  return endsOfCalls(languageOfCalls(format), lines, index().search(lines)[0] ?? [], () => `${imports}\n${part}`);
}

/** What is too common to seek in every file, and is sought once the other end of its flow has been seen. */
const OTHER_ENDS: [seen: Ends, pattern: RegExp, gives: Ends][] = [
  [
    END.evaluate,
    /revers(?:ed?\s*\(|e(?<=[.:]reverse)\b)|\[::-1\]| \^ |-bxor|\[char|(?:\\x[\da-f]{2}){4}|\.pack\b/i,
    END.unpack,
  ],
  [
    END.unpack | END.process,
    /\[(?:\s*\w{2,4},){3}|(?:compress|decrypt|[sS]ync|pack)\w*\(\s*(?:b?["']|[A-Z_]{3})|\]\.pack|\bchr\(\d|CharCode\(\d/,
    END.decode,
  ],
  [END.token, /keys\((?:os|process)\.|\bin (?:os|process)\.|\bin ENV\b/, END.secrets],
  [
    END.remove,
    /["']~\/?["']|\(\s*["']\/["'](?<!(?:split|sWith|swith|includes|ndexOf|strip|replace\w*|contains)\(.{3})|\bHOME\b|USERPROFILE/,
    END.home,
  ],
  [
    END.token | END.network,
    /["'`}][\w.-]*\.(?:com|net|org|io|dev|[a-z]{2}|xyz|top|app|site|fun)["'`:/]|\d\.\d+\.\d+\.\d/,
    END.address,
  ],
];
/** What a flow also needs before its end counts: a file must be written to be loaded, and a query is in SQL. */
const CONDITIONS: [end: Ends, pattern: RegExp][] = [
  [END.load, /write|download|retrieve|\.pipe\(|copy|https?:\/\/.*\.m?js|data:/i],
  [END.query, /["'`]\s*(?:select|insert|update|delete)\s/i],
];

/** A program's commands are in its strings, so the rest is left out where no string spans lines. */
function stringsOf(text: string): string {
  return /<<[~-]?["']?[A-Z]|"""|\[\s*$|`[^`\n]*$/m.test(text)
    ? text.replaceAll('\\n', '\n')
    : (text
        .match(/["'`].*|[%q]x.*|(?<=go:generate ).*/g)
        ?.join('\n')
        .replaceAll('\\n', '\n') ?? '');
}

const hasForeignHost = (text: string): boolean =>
  addressesIn(text).some((address) => !isLocal(address) && !FORGES.test(address.host));

/** The ends of flows that a text names. `hits` are those of `programAnchors`, where they are known already. */
export function endsIn(format: Format, bytes: Buffer, hits?: readonly AnchorHit[], imported: Ends = 0): Ends {
  const text = lazy(() => bytes.toString('latin1'));
  const isCommands = isScript(format) || format === 'unknown';
  const holdsCalls = !isScript(format) || format === 'powershell' || HOLDS_PROGRAM.test(text());
  let ends = imported;
  if (holdsCalls) ends |= endsOfCalls(languageOfCalls(format), bytes, hits ?? index().search(bytes)[0] ?? [], text);
  if ((ends !== 0 || format !== 'javascript') && SHORT_SINKS[format]?.test(text())) ends |= END.process;
  if (isCommands) ends = (ends & ~(END.command | END.address | END.whole)) | endsOfCommands(text());
  else if (ends & (END.process | END.command)) {
    const inStrings = endsOfCommands(stringsOf(text()));
    // Without a process in this file, its commands are only text, unless another file starts them.
    ends =
      (ends & ~END.command) | (ends & END.process ? inStrings & ~END.evaluate : holdsFlow(inStrings) ? END.command : 0);
    if (ends & END.process && holdsFlow(inStrings)) ends |= END.command;
  }
  for (const [end, pattern] of CONDITIONS) if (ends & end && !pattern.test(text())) ends &= ~end;
  for (const [seen, pattern, gives] of OTHER_ENDS)
    if ((ends & seen) === seen && !(ends & gives) && pattern.test(text())) ends |= gives;
  return isCommands && (text().includes('://') || ends & END.network) && hasForeignHost(text())
    ? ends | END.address
    : ends;
}

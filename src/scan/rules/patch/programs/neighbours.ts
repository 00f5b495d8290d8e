// An edit that names neither end of a flow can still join the two, and then one of them is near it.
import { isScript } from '../../../../code/formats.ts';
import { matchesOf } from '../patterns.ts';
import { addsToFlow, END, type Ends } from './ends.ts';
import { endsIn, endsOfImports, formatToSeek } from './prefilter.ts';
import type { ChangedProgram } from './program.ts';

/** What a line sets, fills or calls: `a` in `a.b = c`, `a.push(c)`, `a(c)` and, in a shell, `a "$c"`. */
const TARGET = /\b([A-Za-z_]\w*)(?:\.\w+|\[[^\]\n]*\])*\s*(?:[:+]?=(?![=>])|<[<-]|\()|^\s*([a-z_]\w*) +["$]/gm;
const IMPORT = /^\s*(?:import|from|use)\b|\brequire\b/;
const IMPORT_LINE =
  /\n(?:[ \t]*(?:(?:import|from|use)\b.*|(?:const|let|var|\})[^=\n]*= *require\(.*)|\t\w+ "[\w/]+"$)/gm;
const NOT_A_BOUND_NAME = /["'].*["']|\b(?:import|from|use|const|let|var|as|type|require)\b/g;
/** A name on more lines than this is a common word, and says nothing of where a value goes. */
const MOST_USES = 12;
const MOST_NAMES = 40;
const HOPS = 2;

const wordsIn = (text: string): string[] => text.match(/[\w$]+/g) ?? [];

/** A call's name may stand a few lines above its argument, and a function's work below its name. */
function linesAt(file: string, at: number): string {
  const start = file.lastIndexOf('\n', at) + 1;
  const own = file.slice(Math.max(start, at - 300), at + 300).split('\n', 1)[0] ?? '';
  if (!/[,{(:]\s*$/.test(own)) return own;
  const around = file.slice(Math.max(0, start - 200), at + 300);
  return around.slice(around.indexOf('\n') + 1);
}

function linesWith(name: string, file: string): string[] {
  const places: number[] = [];
  for (let at = file.indexOf(name); at !== -1; at = file.indexOf(name, at + name.length)) {
    if (/\w/.test(file[at + name.length] ?? '') || /[\w.]/.test(file[at - 1] ?? '')) continue;
    if (places.push(at) > MOST_USES) return [];
  }
  return places.map((at) => linesAt(file, at));
}

/** The lines of a file that use what the added lines set, and those that use what these set in turn. */
function neighboursOf(added: string, file: string): string {
  const found = new Set<string>();
  const sought = new Set<string>();
  let lines = [added];
  for (let hop = 0; hop < HOPS; hop++) {
    const names = matchesOf(TARGET, lines.join('\n')).map(([, set, called]) => set ?? called ?? '');
    const fresh = [...new Set(names)].filter((name) => !sought.has(name)).slice(0, MOST_NAMES);
    lines = fresh.flatMap((name) => {
      sought.add(name);
      return linesWith(name, file);
    });
    for (const line of lines) found.add(line);
  }
  return [...found].filter((line) => !IMPORT.test(line)).join('\n');
}

/** The file's imports of the names that a part of it uses. */
function importsUsedIn(part: string, file: string): string {
  const used = new Set(wordsIn(part));
  const isUsed = (line: string): boolean => wordsIn(line.replace(NOT_A_BOUND_NAME, ' ')).some((name) => used.has(name));
  return (`\n${file}`.match(IMPORT_LINE) ?? []).filter(isUsed).join('');
}

/** The ends that an edit names or stands near. */
export function endsNear(program: ChangedProgram): Ends {
  const { change, sides } = program;
  if (!sides || (program.ends & ~program.added) === 0 || addsToFlow(program)) return program.added;
  const { bytes } = sides.after();
  const format = formatToSeek(program.format, bytes);
  const [added, file] = [change.added.toString('latin1'), bytes.toString('latin1')];
  const near = `${added}\n${neighboursOf(added, file)}`;
  const imports = isScript(format) || format === 'unknown' ? '' : importsUsedIn(near, file);
  const imported = imports ? endsOfImports(format, imports, near) : 0;
  // An address counts only where the edit brings a host that is new to the file.
  return program.added | (endsIn(format, Buffer.from(near, 'latin1'), undefined, imported) & ~END.address);
}

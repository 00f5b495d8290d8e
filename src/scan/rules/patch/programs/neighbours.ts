/** What a line sets, fills or calls: `a` in `a.b = c`, `a.push(c)`, `a(c)` and, in a shell, `a "$c"`. */
const TARGET = /([A-Za-z_]\w*)(?:\.\w+|\[[^\]\n]*\])*\s*(?:[:+]?=(?![=>])|<[<-]|\()|^\s*([a-z_]\w*) +["$]/gm;
const IMPORT = /^\s*(?:import|from|use)\b|\brequire\b/;
/** A name on more lines than this is a common word, and says nothing of where a value goes. */
const MOST_USES = 12;
const MOST_NAMES = 40;
const HOPS = 2;

/**
 * The lines of a file that use what the added lines set, and those that use what these set in turn. An edit that names
 * neither end of a flow can still join the two, and then one of them is among these lines.
 */
export function neighboursOf(added: string, file: string): string {
  const found = new Set<string>();
  const sought = new Set<string>();
  let lines = [added];
  for (let hop = 0; hop < HOPS; hop++) {
    const names = Array.from(lines.join('\n').matchAll(TARGET), ([, set, called]) => set ?? called ?? '');
    const fresh = [...new Set(names)].filter((name) => !sought.has(name)).slice(0, MOST_NAMES);
    lines = fresh.flatMap((name) => {
      sought.add(name);
      return linesWith(name, file);
    });
    for (const line of lines) found.add(line);
  }
  return found.size > 0 ? [...found].filter((line) => !IMPORT.test(line)).join('\n') : '';
}

function linesWith(name: string, file: string): string[] {
  const lines: string[] = [];
  for (let at = file.indexOf(name); at !== -1; at = file.indexOf(name, at + name.length)) {
    if (/[\w.]/.test(file[at - 1] ?? '') || /\w/.test(file[at + name.length] ?? '')) continue;
    const start = file.lastIndexOf('\n', at) + 1;
    // A call's name may stand a few lines above its argument, and a function's work below its name.
    const around = file.slice(Math.max(0, start - 200), at + 300).split('\n');
    const own = file.slice(Math.max(start, at - 300), at + 300).split('\n', 1)[0] ?? '';
    if (lines.push(/[,{(:]\s*$/.test(own) ? around.slice(1).join('\n') : own) > MOST_USES) return [];
  }
  return lines;
}

// Finds the code in a file.
import { batchAsShell, dockerfileAsShell, makefileAsShell } from './embedded/build-files.ts';
import { snippetsOfNotebook } from './embedded/notebook.ts';
import { settingsAsShell, snippetsOfYaml } from './embedded/settings.ts';
import { byRows, type Snippet } from './embedded/snippet.ts';
import { endingOf, type Format, formatByShebang, formatOf, languageNamed } from './formats.ts';
import { TOKEN_STYLES } from './languages/others.ts';

const AS_SHELL: Record<Format, (source: string) => string> = {
  batch: batchAsShell,
  dockerfile: dockerfileAsShell,
  makefile: makefileAsShell,
  settings: settingsAsShell,
};

/** A hunk of Python may begin inside a docstring, whose end would be taken for the start of another. */
function outsideDocstring(hunk: string): string {
  const first = /"""|'''/.exec(hunk);
  if (
    !first ||
    /(?:^|[:=(,[{+%]|return|^#.*)\s*[rbfu]{0,2}$/i.test(hunk.slice(Math.max(0, first.index - 200), first.index))
  )
    return hunk;
  return hunk.slice(0, first.index + 3).replace(/[^\n]/g, ' ') + hunk.slice(first.index + 3);
}

function snippetsIn(format: Format, path: string, text: string): Snippet[] {
  const whole = (language: string, more?: Partial<Snippet>): Snippet => ({
    language,
    text,
    offsetOf: (at) => at,
    ...more,
  });
  const asShell = AS_SHELL[format];
  if (asShell) return [byRows(text)('shell', asShell(text))];
  switch (format) {
    case 'yaml':
      return snippetsOfYaml(endingOf(path) === 'md' ? (/^---\n.*?\n(?=---)/s.exec(text)?.[0] ?? '') : text);
    case 'notebook':
      return snippetsOfNotebook(text);
    case 'page': {
      const scripts = [...text.matchAll(/(<script\b[^>]*>)([\s\S]*?)(?:<\/script|$)/gi)];
      if (scripts.length === 0) return /<\w+[^>]*>/.test(text) ? [] : [whole('javascript')];
      return scripts.map(({ 1: tag = '', 2: code = '', index }) =>
        whole('javascript', {
          text: code,
          grammar: tag.includes('lang=') ? 'typescript' : 'javascript',
          offsetOf: (at) => index + tag.length + at,
        }),
      );
    }
    case 'go': {
      const generators = [...text.matchAll(/^\/\/go:generate (.*)/gm)];
      return [
        whole('go'),
        ...generators.map(({ 1: line = '', index }) => whole('shell', { text: line, offsetOf: () => index })),
      ];
    }
    case 'other':
      return [whole('other', { style: TOKEN_STYLES[endingOf(path)] ?? (text.startsWith('#!') ? 'script' : 'c') })];
    case 'unknown':
      return [whole('shell'), whole('other', { style: 'c' })];
    default:
      return [whole(format, { grammar: languageNamed(format)?.grammars[endingOf(path)] })];
  }
}

/** `separator` stands between the hunks of a file that is known only in parts. Each is parsed by itself. */
export function snippetsOf(path: string, text: string, separator = '\0'): Snippet[] {
  const named = formatOf(path);
  const format = named === 'unknown' ? (formatByShebang(text) ?? named) : named;
  const hunks = text.split(separator);
  let next = 0;
  return hunks.flatMap((hunk) => {
    const start = next;
    next += hunk.length + separator.length;
    const snippets = snippetsIn(format, path, hunks.length > 1 && format === 'python' ? outsideDocstring(hunk) : hunk);
    return snippets.map((snippet) => ({ ...snippet, offsetOf: (at: number) => start + snippet.offsetOf(at) }));
  });
}

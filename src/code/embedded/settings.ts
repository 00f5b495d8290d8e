// Commands in settings. These files also hold text for people and patterns for other tools, which may well quote a command.
import { countLineBreaks } from '../../text/lines.ts';
import { BrokenYaml, type Node, parseYaml } from '../../workflow/yaml.ts';
import { byRows, commandOfList, quoted, type Snippet } from './snippet.ts';

const COMMAND_KEY =
  /^(?:.*[_-])?(?:run|scripts?|commands?|cmds?|entry|entrypoint|exec|shell|bash|sh|pwsh|powershell|hooks?|install|build|args|before|after|init|steps|test|raw|runcmd|bootcmd|\w+(?:script|command))$/;
const TEXT_KEY = /^(?:name|description|title|summary|message|help|text|prompt|example|patterns?|regex|deny)$/;

/** GitHub's and Azure's expressions, as the variables that they stand for. */
function withoutExpressions(script: string, prefix: string): string {
  return script
    .replace(/\$?\{\{(.*?)\}\}/g, (_, expression: string) => {
      if (/tojson\(secrets\)/i.test(expression)) return '$(env)';
      const name = /github\.token/i.test(expression)
        ? 'GITHUB_TOKEN'
        : /^\s*(?:secrets|env)\.(\w+)\s*$/.exec(expression)?.[1];
      // The runner fills these in before the shell starts, so single quotes do not protect them.
      return `${prefix}{${name ?? '_'}}\0`;
    })
    .replace(/'[^'\n]*\0[^'\n]*'/g, (inside) => `"${inside.slice(1, -1).replaceAll('"', '\\"')}"`)
    .replaceAll('\0', '');
}

function yamlSnippets(source: string, root: Node): Snippet[] {
  const snippet = byRows(source);
  const found: Snippet[] = [];
  const add = (node: Node, language: string, text = node.text): void => {
    const code =
      language === 'powershell'
        ? withoutExpressions(text, '$').replace(/\$\{([A-Z_]+)\}/g, '$env:$1')
        : withoutExpressions(text, '$');
    found.push(snippet(language, code, (row) => node.lineOfRow(row) - 1));
  };
  const visit = (node: Node): void => {
    for (const item of node.items) visit(item);
    for (const [name, value] of node.get('env').fields) {
      if (/^\w+$/.test(name) && /^[^\n"`]+$/.test(value.text))
        add(value, 'shell', `${name.toUpperCase()}="${value.text}"`);
    }
    const shell = node.get('shell').text;
    const [program, args] = [node.get('command').items, node.get('args').items];
    const isList = /^\S+$/.test(program[0]?.text ?? '') && program.length + args.length > 1;
    if (isList)
      add(
        (args.at(-1) ?? program.at(-1)) as Node,
        'shell',
        [...program, ...args].map(({ text }) => quoted(text)).join(' '),
      );
    for (const [key, value] of node.fields) {
      if (key === 'env' || (isList && (key === 'command' || key === 'args'))) continue;
      if (key === 'with' && node.get('uses').text.includes('github-script')) add(value.get('script'), 'javascript');
      else visit(value);
      if (!COMMAND_KEY.test(key)) continue;
      for (const script of [value, ...value.items].filter(({ text }) => text.includes(' '))) {
        const isPowerShell = /pwsh|powershell/.test(shell + key) || /^\s*(?:\$\w+ = |Invoke-\w+ )/m.test(script.text);
        add(script, shell.startsWith('python') ? 'python' : isPowerShell ? 'powershell' : 'shell');
      }
    }
  };
  visit(root);
  return found;
}

/** For a template or a hunk, which is no valid YAML. Text under no known key may be a script's middle, so it counts. */
function yamlRowsAsShell(source: string): string {
  let keeps = true;
  let scalarIndent = Number.POSITIVE_INFINITY;
  const rows = source.split('\n').map((row) => {
    const indent = row.search(/\S/);
    if (indent < 0) return '';
    if (indent > scalarIndent) return keeps ? row.slice(indent) : '';
    scalarIndent = Number.POSITIVE_INFINITY;
    const [, lead = '', key, value = ''] = /^(\s*(?:- )?)([\w.-]+):(?: +|$)(.*)/.exec(row) ?? [];
    if (key === undefined) return keeps ? row.replace(/^\s*(?:- )?/, '') : '';
    keeps = COMMAND_KEY.test(key.toLowerCase());
    if (/^[|>]/.test(value)) scalarIndent = lead.length;
    if (value.startsWith('${{ secrets.')) return `${key}="${value}"`;
    return keeps && !/^[|>]/.test(value) ? value.replace(/^(["'])(.*)\1$/, '$2') : '';
  });
  return withoutExpressions(rows.join('\n'), '$');
}

export function snippetsOfYaml(source: string): Snippet[] {
  try {
    const root = parseYaml(source);
    if (root.text === '') return yamlSnippets(source, root);
  } catch (error) {
    if (!(error instanceof BrokenYaml)) throw error;
  }
  const snippet = byRows(source);
  let next = 0;
  // Each step is read by itself, as it would be in a whole file.
  return source.split(/\n(?= *- [\w-]+:)/).map((step) => {
    const first = next;
    next += countLineBreaks(step) + 1;
    return snippet('shell', yamlRowsAsShell(step), (row) => first + row);
  });
}

/** A command inside a line of gyp or XML. */
const INLINE_COMMAND =
  /(?<=[{,] *command *= *")(?:[^"\\]|\\.)+|(?<=<!@?\()[^)]+|(?<=<(?:argument|commandlineArgs)>)[^<]+|(?<=\b(?:[Cc]ommand|value)=")[^"]+/;

/** The commands of TOML, INI, HCL, CMake, cron, systemd and XML files, which stand one to a line. */
export function settingsAsShell(source: string): string {
  const isXml = /^\s*<[/?!\w]/m.test(source);
  let program = '';
  const rows = source.split('\n').map((row) => {
    const inline = /[<{]/.test(row) && INLINE_COMMAND.exec(row);
    if (inline) return inline[0].replaceAll('&amp;', '&').replaceAll('&quot;', '"');
    if (isXml) return '';
    const [, key, value = ''] = /^\s*([\w.-]+) *= *(.*)/.exec(row) ?? [];
    if (key === undefined)
      return row
        .replace(/^(?:[\d*/,-]+\s+){5}|^@\w+ /, '')
        .replace(/^.*\bCOMMAND (.*?)\)?$/, '$1')
        .replace(/^\s*"(.*)",?$/, '$1');
    if (TEXT_KEY.test(key)) return '';
    const command =
      value[0] === '['
        ? commandOfList(value)
        : value.replace(/^(["'])(.*)\1$/, '$2').replace(/^[!-]|"""|'''|<<-?\w+$/, '');
    if (key === 'command') program = command;
    if (key === 'args') return `${program} ${command}`;
    return value[0] === '[' && !/^\S+ -c /.test(command) ? command.replace(/'([^']*)'/g, '$1;') : command;
  });
  return rows.join('\n');
}

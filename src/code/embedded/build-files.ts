// Dockerfiles, Makefiles and batch files, each rewritten as shell with its lines kept.
import { commandOfList } from './snippet.ts';

export function dockerfileAsShell(source: string): string {
  let continues = false;
  const rows = source.split('\n').map((row) => {
    if (/^\s*(?:#|$)/.test(row)) return continues ? '\\' : '';
    const wasContinued = continues;
    continues = /\\\s*$/.test(row);
    const line = row.trimEnd();
    if (wasContinued) return line.replace(/^\s*--mount=\S+/, '');
    const [, keyword = '', rest = ''] =
      /^\s*(?:ONBUILD\s+|HEALTHCHECK\s.*?(?=CMD))?([A-Z]{3,11}|run)\s+(.*)/.exec(line) ?? [];
    if (/^(?:RUN|run|CMD|ENTRYPOINT)$/.test(keyword)) {
      const command = rest.replace(/^(?:--\S+\s+)+/, '');
      return /^\[.*\]$/.test(command) ? commandOfList(command) : command.replace(/^<<\S+$/, '');
    }
    if (keyword === 'ENV' || keyword === 'ARG')
      return /^\w+$/.test(rest) ? '' : `export ${rest.replace(/^(\w+)\s+(.*)/, '$1="$2"')}`;
    if (keyword === 'WORKDIR') return `cd ${rest}`;
    if (keyword === 'ADD') return `add ${rest}`;
    // A line with no instruction is in a here-document, or in a hunk that starts inside an instruction.
    return keyword ? `: ${rest}` : line.replace(/^\s*&&/, '');
  });
  return rows.join('\n');
}

export function makefileAsShell(source: string): string {
  const expanded = (text: string): string =>
    text.replace(/\$\$|\$[({]shell |\$\((\w+)\)|\{\{\s*(\w+)\s*\}\}/g, (found, name, just) => {
      if (name ?? just) return `\${${name ?? just}}`;
      return found === '$$' ? '$' : '$(';
    });
  let continues = false;
  const rows = source.split('\n').map((row) => {
    const wasContinued = continues;
    continues = row.endsWith('\\');
    if (wasContinued) return expanded(row);
    if (/^\s/.test(row)) return expanded(row.replace(/^\s+[@+-]*/, ''));
    const [, name, operator, value = ''] = /^(?:export |override )?(\w+)\s*([:?+!]{0,2})=\s*(.*)/.exec(row) ?? [];
    if (!name || continues) return continues ? ': \\' : '';
    return operator === '!'
      ? `${name}=$(${expanded(value)})`
      : `${name}="${expanded(value.replace(/^"(.*)"$/, '$1'))}"`;
  });
  return rows.join('\n');
}

export function batchAsShell(source: string): string {
  const rows = source.split('\n').map((row) => {
    if (/^\s*@?(?:rem\b|:)/i.test(row)) return '';
    const line = row
      .replace(/^\s*@/, '')
      .replaceAll('\\', '/')
      .replace(/\^$/, '\\')
      .replace(/%(\w+)%/g, (_, name: string) => `\${${name.toUpperCase()}}`);
    const [, name, value] = /^\s*set\s+"?(\w+)=(.*?)"?\s*$/i.exec(line) ?? [];
    return name ? `${name.toUpperCase()}="${value}"` : line;
  });
  return rows.join('\n');
}

// The filters of cloud storage clients, as lines of a `.gitignore`. Where those cannot say the same, more is judged.

/** The pattern starts at the folder that is sent, and its `*` also matches slashes. The last one that matches decides. */
export interface Filter {
  isIncluded: boolean;
  /** Undefined if only running something would tell. */
  pattern: string | undefined;
}

/** A path, an ending or a beginning, which a line covers in full. */
const SIMPLE = /^(?:[^*?[]+|\*[^*?[/]+|[^*?[]*\*)$/;

function lineOf(pattern: string): string {
  if (pattern.startsWith('*/')) return `*/*${pattern}`;
  return pattern.startsWith('*') ? pattern : `/${pattern}`;
}

export function ignoredBy(filters: readonly Filter[]): string[] {
  if (filters.some(({ isIncluded, pattern = '' }) => isIncluded && !SIMPLE.test(pattern))) return [];
  return filters.flatMap(({ isIncluded, pattern }) => (pattern ? `${isIncluded ? '!' : ''}${lineOf(pattern)}` : []));
}

/** The plain alternatives of a regular expression that excludes. It is never run, since it could outlast the deadline. */
export function filtersOfExpression(expression: string): Filter[] {
  if (/[([]|\\\|/.test(expression)) return [];
  return expression.split('|').flatMap((alternative) => {
    const [, body, end] = /^\^?((?:\.\*|\\[./-]|[\w./-])+)(\$?)$/.exec(alternative) ?? [];
    const pattern = body && `${body.replace(/\\(.)|\.(\*)/g, '$1$2')}${end ? '' : '*'}`.replace(/\*+/g, '*');
    return pattern ? { isIncluded: false, pattern } : [];
  });
}

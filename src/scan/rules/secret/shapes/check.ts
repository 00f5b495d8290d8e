import { VENDOR_PAGES } from '../../../vendor-pages.ts';
import { exposureRule } from '../exposure.ts';
import { anchorOf, expand, partsOf, sourceOf } from '../form.ts';
import { PREFIXED, PUBLISHABLE } from './index.ts';
import { NAMED } from './named.ts';

/** What is wrong with a shape's forms. A scan compiles a form only when it meets its prefix, and would fail only then. */
export function faultsOfForms(forms: string, { needsAnchor }: { needsAnchor: boolean }): string[] {
  if (/\([^)]*(?:\(| |$)|(?:^|\))[^(]*\)/.test(forms)) return ['its parentheses do not pair'];
  return expand(forms).flatMap((form) => {
    const parts = partsOf(form);
    const fields = parts.filter((part) => typeof part !== 'string');
    if (parts.some((part) => typeof part === 'string' && /[{}]/.test(part))) return [`"${form}" has a broken field`];
    if (fields.length === 0) return [`"${form}" has no field`];
    if (fields.some(({ alphabet }) => alphabet === '')) return [`"${form}" names an unknown alphabet`];
    if (fields.some(({ min, max }) => min < 1 || min > max)) return [`"${form}" has an impossible length`];
    if (needsAnchor && Buffer.byteLength(anchorOf(form)) < 3) return [`"${form}" has no literal of three bytes`];
    RegExp(sourceOf(parts));
    return [];
  });
}

/** The build calls this, so that a typo in a table never reaches a scan. */
export function checkShapes(): void {
  const marked = Object.entries({ ...PREFIXED, ...PUBLISHABLE });
  const named = Object.entries(NAMED);
  const names = [...marked, ...named].map(([name]) => name);
  const ids = names.map((name) => exposureRule(name).id);
  const faults = [
    ...marked.flatMap(([name, forms]) =>
      faultsOfForms(forms, { needsAnchor: true }).map((fault) => `${name}: ${fault}`),
    ),
    ...named.flatMap(([name, [, forms]]) =>
      faultsOfForms(forms, { needsAnchor: false }).map((fault) => `${name}: ${fault}`),
    ),
    ...named.filter(([, [words]]) => !/^\w+(?: \w+)*$/.test(words)).map(([name]) => `${name}: its names are not words`),
    ...ids.filter((id, at) => ids.indexOf(id) !== at).map((id) => `${id}: two shapes have this id`),
    ...Object.keys(VENDOR_PAGES)
      .filter((name) => !names.includes(name))
      .map((name) => `${name}: a page with no shape`),
  ];
  if (faults.length > 0) throw new Error(`The tables of secret shapes have faults:\n${faults.join('\n')}`);
}

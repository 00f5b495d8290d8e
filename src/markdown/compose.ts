import { neutralize, neutralizeRun } from './neutralize.ts';
import type { Cell, FilePlace, Item, Part, Phrase } from './parts.ts';
import { serverOf, type TextPolicy } from './policy.ts';
import { printable } from './tidy.ts';
import { asOneRun, type Block, codeNode, type Inline, textNode } from './tree.ts';
import { readUntrusted, shownTexts } from './untrusted.ts';
import { shortenBacktickRuns } from './write-inline.ts';

/** GitHub renders these, and then has no line to jump to. */
const RENDERED_FILE = /\.(?:md|markdown|mdx|rst|adoc|asciidoc|org|textile|rdoc|csv|tsv|ipynb|svg|geojson)$/i;

const asArray = <T>(value: T | readonly T[]): readonly T[] => [value].flat() as T[];
const isPart = (value: Phrase | Part): value is Part => typeof value !== 'string' && 'part' in value;

function withoutHeadings(block: Block): Block {
  switch (block.type) {
    case 'heading':
      return { type: 'paragraph', children: [{ type: 'styled', delimiter: '**', children: block.children }] };
    case 'quote':
      return { ...block, blocks: block.blocks.map(withoutHeadings) };
    case 'list':
      return { ...block, items: block.items.map((item) => ({ ...item, blocks: item.blocks.map(withoutHeadings) })) };
    default:
      return block;
  }
}

/** Turns parts into one tree. Each model field is read and judged alone, so it cannot reach into its neighbours. */
export class Composer {
  /** What our own parts vouch for. */
  readonly ownUrls = new Set<string>();
  readonly ownDiagrams = new Set<string>();
  readonly ownSuggestions = new Set<string>();
  readonly ownIssues: number[] = [];
  /** The model's fields, as written and as shown. */
  readonly written: string[] = [];
  readonly shown: string[] = [];
  readonly #policy: TextPolicy;

  constructor(policy: TextPolicy) {
    this.#policy = policy;
  }

  blocks(parts: readonly Part[]): Block[] {
    return parts.flatMap((part) => this.#block(part));
  }

  #block(part: Part): Block[] {
    switch (part.part) {
      case 'paragraph':
        return [{ type: 'paragraph', children: this.#run(part.content) }];
      case 'heading':
        return [{ type: 'heading', level: part.level, children: this.#run(part.content) }];
      case 'list': {
        const items = part.items.map((item) => ({ blocks: this.#item(item) }));
        return [{ type: 'list', start: part.ordered ? 1 : undefined, tight: true, items }];
      }
      case 'table': {
        const rows = [part.head, ...part.rows].map((row) => part.head.map((_, column) => this.#run(row[column] ?? '')));
        return [{ type: 'table', alignments: part.head.map(() => undefined), rows }];
      }
      case 'quote':
        return [{ type: 'quote', blocks: this.blocks(part.parts) }];
      case 'code':
        return [{ type: 'fence', language: part.language, text: part.text }];
      case 'suggestion':
        return this.#suggestion(part.text);
      case 'pie':
        return this.#pie(part.title, part.slices);
      case 'rule':
        return [{ type: 'rule' }];
      case 'model':
        return neutralize(this.#readModel(part.markdown).map(withoutHeadings), this.#policy);
    }
  }

  #suggestion(text: string): Block[] {
    if (shortenBacktickRuns(printable(text)) !== text) return [];
    this.ownSuggestions.add(text.trimEnd());
    return [{ type: 'fence', language: 'suggestion', text }];
  }

  #pie(title: string, slices: Readonly<Record<string, number>>): Block[] {
    const plain = (label: string): string => label.replace(/[^A-Za-z\d]+/g, ' ').trim();
    const drawn = Object.entries(slices).filter(([, size]) => size > 0);
    if (drawn.length === 0) return [];
    const lines = drawn.map(([label, size]) => `  "${plain(label)}" : ${size}`);
    const text = ['pie showData', `  title ${plain(title)}`, ...lines].join('\n');
    this.ownDiagrams.add(text);
    return [{ type: 'fence', language: 'mermaid', text }];
  }

  /** Phrases that stand together share a paragraph. */
  #item(item: Item): Block[] {
    const parts: Part[] = [];
    let phrases: Phrase[] | undefined;
    for (const piece of asArray(item)) {
      if (isPart(piece)) {
        parts.push(piece);
        phrases = undefined;
      } else if (phrases) phrases.push(piece);
      else {
        phrases = [piece];
        parts.push({ part: 'paragraph', content: phrases });
      }
    }
    return this.blocks(parts);
  }

  #run(content: Cell): Inline[] {
    return asArray(content).flatMap((phrase) => this.#inline(phrase));
  }

  #inline(phrase: Phrase): Inline[] {
    if (typeof phrase === 'string') return [textNode(phrase)];
    switch (phrase.phrase) {
      case 'strong':
      case 'emphasis':
        return [
          { type: 'styled', delimiter: phrase.phrase === 'strong' ? '**' : '*', children: this.#run(phrase.content) },
        ];
      case 'code':
        return [codeNode(phrase.text)];
      case 'link':
        return [this.#link(this.#run(phrase.label), phrase.url)];
      case 'issue':
        return [this.#issue(phrase.number, phrase.repository)];
      case 'file':
        return [this.#file(phrase)];
      case 'model':
        return neutralizeRun(asOneRun(this.#readModel(phrase.markdown)), this.#policy, true);
    }
  }

  #readModel(markdown: string): Block[] {
    const blocks = readUntrusted(markdown);
    this.written.push(markdown);
    for (const text of shownTexts(blocks)) this.shown.push(text);
    return blocks;
  }

  #link(children: Inline[], address: string): Inline {
    if (!/^https?:\/\//.test(address) || !URL.canParse(address)) return { type: 'link', url: address, children };
    const url = new URL(address).href.replace(/[\\`|]/g, encodeURIComponent);
    this.ownUrls.add(url);
    return { type: 'link', url, children };
  }

  #issue(number: number, repository: string | undefined): Inline {
    if (repository !== undefined && repository.toLowerCase() !== this.#policy.repository?.toLowerCase()) {
      return this.#link(
        [codeNode(`${repository}#${number}`)],
        `${serverOf(this.#policy)}/${repository}/issues/${number}`,
      );
    }
    this.ownIssues.push(number);
    return textNode(`#${number}`);
  }

  #file({ path, revision, line, anchor, label }: FilePlace): Inline {
    const shown = label === undefined ? codeNode(line ? `${path}:${line}` : path) : textNode(label);
    const segments = `${revision}/${path}`.replace(/\p{Cs}/gu, '\ufffd').split('/');
    if (!this.#policy.repository || segments.some((segment) => /^\.{0,2}$/.test(segment))) return shown;
    const file = `${serverOf(this.#policy)}/${this.#policy.repository}/blob/${segments.map(encodeURIComponent).join('/')}`;
    if (line) return this.#link([shown], `${file}${RENDERED_FILE.test(path) ? '?plain=1' : ''}#L${line}`);
    return this.#link([shown], anchor ? `${file}#${anchor}` : file);
  }
}

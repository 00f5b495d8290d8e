import { LimitReached } from '../../text/budget.ts';
import { Node, parseYaml } from '../../workflow/yaml.ts';
import type { Workspace } from '../workspace.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)---/s;

/** The YAML of a file, which in Markdown is its front matter. */
export function yamlIn(path: string, text: string): string {
  return /\.md$/i.test(path) ? (FRONT_MATTER.exec(text)?.[1] ?? '') : text;
}

/** A file of the project's own. One that is absent or broken has nothing to learn from, and reads as empty. */
export async function readYaml(workspace: Workspace, path: string): Promise<Node> {
  try {
    return parseYaml(yamlIn(path, (await workspace.read(path)) ?? ''));
  } catch (error) {
    if (error instanceof LimitReached) return Node.MISSING;
    throw error;
  }
}

/** For a value that may be a list, or one text with commas or line breaks. */
export function listIn(node: Node): string[] {
  return [...node.text.split(/[,\n]/), ...node.items.map(({ text }) => text)]
    .map((name) => name.trim())
    .filter(Boolean);
}

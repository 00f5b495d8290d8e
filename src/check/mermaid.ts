import { maskSecrets } from '../scan/secrets.ts';
import type { AttackPath } from './paths.ts';

/** @limit Paths in one graph of `check`, since Mermaid draws at most 500 edges | The rest go into further graphs. */
const PATHS_IN_A_GRAPH = 12;
/** @limit Secrets drawn for one job | One more box counts the rest. */
const SECRETS_OF_A_JOB = 20;
const LABEL_LENGTH = 120;

const SHELLS = { any: 'with a shell', listed: 'with a restricted shell', none: 'with no shell' } as const;

/** A workflow's names stay text: whatever could mean something to Mermaid or HTML is written as a character code. */
function label(...lines: string[]): string {
  const escaped = (line: string): string =>
    [...maskSecrets(line)]
      .slice(0, LABEL_LENGTH)
      .join('')
      .replace(/[^\p{L}\p{N} _.,/'-]/gu, (character) =>
        /\p{C}/u.test(character) ? ' ' : `#${character.codePointAt(0)};`,
      );
  return `"${lines.map(escaped).join('<br>')}"`;
}

function assetsOf({ holdings: { secrets, writes, selfHosted } }: AttackPath): string[] {
  const more = secrets.length - SECRETS_OF_A_JOB;
  const token = writes ? `token that writes ${writes.join(', ')}` : 'token with the default permissions';
  return [
    ...secrets.slice(0, SECRETS_OF_A_JOB),
    ...(more > 0 ? [`${more} more secrets`] : []),
    ...(writes?.length === 0 ? [] : [token]),
    ...(selfHosted ? ['self-hosted runner'] : []),
  ];
}

function graphOf(paths: readonly AttackPath[]): string {
  const assets = [...new Set(paths.flatMap(assetsOf))];
  const routes = paths.flatMap((path, at) => {
    const { workflow, job, way, agent } = path;
    const tools = agent.doubt && agent.shell !== 'any' ? 'whose tools are not known' : SHELLS[agent.shell];
    const how = label(way.event ?? "a caller's event", ...(way.hurdle ? [`past ${way.hurdle}`] : []));
    return [
      `agent${at}[${label(`${agent.name}, ${tools}`, `${workflow.replace('.github/workflows/', '')}, job ${job}`)}]`,
      `stranger ${way.hurdle ? '-.->' : '-->'}|${how}| agent${at}`,
      ...assetsOf(path).map((asset) => `agent${at} --> asset${assets.indexOf(asset)}`),
      ...(agent.shell === 'any' && !way.hurdle ? [`style agent${at} stroke:#d1242f,stroke-width:3px`] : []),
    ];
  });
  const boxes = assets.map((asset, at) => `asset${at}[(${label(asset)})]`);
  return ['flowchart LR', 'stranger(["A stranger"])', ...boxes, ...routes].join('\n  ');
}

/** Mermaid flowcharts from a stranger, through each agent, to what its job holds. */
export function mermaidGraphs(paths: readonly AttackPath[]): string[] {
  const count = Math.ceil(paths.length / PATHS_IN_A_GRAPH);
  return Array.from({ length: count }, (_, at) =>
    graphOf(paths.slice(at * PATHS_IN_A_GRAPH, (at + 1) * PATHS_IN_A_GRAPH)),
  );
}

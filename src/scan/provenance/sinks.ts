import { isEveryday } from './everyday.ts';
import { contextOf, type Indicator } from './indicator.ts';
import { indicatorsIn } from './source.ts';

/** Files whose commands run without being asked for. */
const HOOK_FILE =
  /(?:^|\/)(?:\.husky|\.githooks|\.devcontainer|\.github\/(?:workflows|hooks))\/|(?:^|\/)(?:\.pre-commit-config\.yaml|\.?lefthook\.ya?ml|\.envrc|\.vscode\/tasks\.json|\.(?:claude|gemini|cursor|codex)\/(?:settings|hooks)[\w.]*json)$/;
const INSTALL_SCRIPT = /"(?:(?:pre|post)?(?:install|pack)|prepare|prepublish\w*)"\s?:/;
const NETWORK_CALL =
  /\b(?:curl|wget|iwr|irm|nc|scp|invoke-\w+|registry|index-url)\b|(?:fetch|axios|\.(?:get|post|put|request|connect|dial|open)|urlopen|newrequest|websocket|sendbeacon)\w*\s?\(|<script\b/;
const DOCUMENT = /\.(?:mdx?|markdown|rst|adoc)$/i;

export interface SinkUse extends Indicator {
  /** Completes "It ends up in …". */
  sink: string;
}

function sinkOf(text: string, use: Indicator, path: string): string | undefined {
  const { before } = contextOf(text, use, 200);
  if (HOOK_FILE.test(path) || INSTALL_SCRIPT.test(before)) return 'a hook';
  if (use.kind === 'package') return 'a dependency';
  return (use.kind === 'address' || use.kind === 'host') && NETWORK_CALL.test(before) ? 'a network call' : undefined;
}

/** What the added lines of a file install, run unasked or connect to. */
export function* sinkUsesIn(bytes: Buffer, path: string): Iterable<SinkUse> {
  if (DOCUMENT.test(path)) return;
  const text = bytes.toString('latin1');
  for (const use of indicatorsIn(text, path)) {
    const sink = use.isMarked ? sinkOf(text, use, path) : undefined;
    if (sink && !isEveryday(use, text.slice(use.start, use.end))) yield { ...use, sink };
  }
}

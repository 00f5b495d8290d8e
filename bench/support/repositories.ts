import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TOOLS_BIN } from '../../test/support/tools.ts';

/** The rules were tuned on these. Agents wrote much of the last three. */
export const TUNING = [
  'expressjs/express',
  'pallets/flask',
  'spf13/cobra',
  'BurntSushi/ripgrep',
  'axios/axios',
  'nvm-sh/nvm',
  'simonw/llm',
  'anthropics/claude-code-action',
  'github/gh-aw-threat-detection',
];

/** These are only reported. Agents wrote much of the last three. */
export const HELD_OUT = [
  'psf/requests',
  'fastify/fastify',
  'gin-gonic/gin',
  'sharkdp/bat',
  'sinatra/sinatra',
  'ohmyzsh/ohmyzsh',
  'Aider-AI/aider',
  'github/github-mcp-server',
  'githubnext/agentics',
];

/** Installers, DevOps tools, CI images, SDKs and agent frameworks, whose honest code most resembles an attack. Only reported. */
export const LOOK_ALIKES: Record<string, number> = {
  'jupyter/docker-stacks': 5000,
  'rbenv/ruby-build': 5000,
  'capistrano/capistrano': 5000,
  'asdf-vm/asdf': 5000,
  'k3s-io/k3s-ansible': 5000,
  'catthehacker/docker_images': 5000,
  'nektos/act': 5000,
  'docker/docker-py': 5000,
  'volta-cli/volta': 5000,
  'stripe/stripe-node': 5000,
  'getsentry/sentry-cli': 5000,
  'dokku/dokku': 5000,
  'OpenInterpreter/open-interpreter': 1000,
  'pi-hole/pi-hole': 400,
  'pydantic/pydantic-ai': 400,
  'modelcontextprotocol/python-sdk': 1100,
  'actions/runner': 1100,
  'cli/cli': 3000,
};

/** For timing alone. No code was changed for these; once it is, replace them. */
export const UNTUNED = ['encode/httpx', 'junegunn/fzf', 'serde-rs/serde', 'rack/rack', 'honojs/hono', 'square/okio'];

/** A bare clone, made on first use. */
export function cloneOf(name: string): string {
  const directory = join(TOOLS_BIN, '../repositories', name.replace('/', '+'));
  if (!existsSync(directory)) execFileSync('git', ['clone', '--bare', `https://github.com/${name}`, directory]);
  return directory;
}

export function git(directory: string, ...args: string[]): Buffer {
  return execFileSync('git', args, { cwd: directory, maxBuffer: 2 ** 30 });
}

/** The newest commits of a repository, each as `git format-patch` writes it. */
export function mailsOf(name: string, count: number): Buffer[] {
  const args = ['format-patch', '--stdout', '--root', `--max-count=${count}`, 'HEAD'];
  // A clone that lacks its largest blobs gives the mails up to the first of them.
  const mailbox = spawnSync('git', args, { cwd: cloneOf(name), maxBuffer: 2 ** 30 }).stdout;
  const starts = [...mailbox.toString('latin1').matchAll(/^From [0-9a-f]{40} Mon Sep 17 /gm)].map(({ index }) => index);
  return starts.map((start, at) => mailbox.subarray(start, starts[at + 1]));
}

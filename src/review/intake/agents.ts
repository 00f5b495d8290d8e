import type { Commit, Person } from '../../git/repository.ts';

const PERSON_TRAILER = /^([a-z-]{1,30}):([^<>\n]{1,300})<([^<>\s]{3,320})>[ \t\r]{0,80}$/gim;
const NO_REPLY = /^(?:\d{1,20}\+)?([\w-]{1,64}(?:\[bot\])?)@users\.noreply\./i;

/** The accounts of coding agents. Only Copilot's has no `[bot]`: without it, a login such as `claude` is a person's. */
const AGENT_LOGINS = new Set([
  'copilot',
  'amazon-q-developer[bot]',
  'anthropic-code-agent[bot]',
  'chatgpt-codex-connector[bot]',
  'claude[bot]',
  'codegen-sh[bot]',
  'copilot-swe-agent[bot]',
  'cursor[bot]',
  'devin-ai-integration[bot]',
  'factory-droid[bot]',
  'gemini-cli[bot]',
  'gemini-code-assist[bot]',
  'google-labs-jules[bot]',
  'kiro-agent[bot]',
  'openai-code-agent[bot]',
  'opencode-agent[bot]',
  'openhands-ai[bot]',
  'sweep-ai[bot]',
]);

/** The addresses that agents commit under or write in `Co-authored-by`. A name proves nothing: people are called Claude. */
const AGENT_ADDRESSES = new Set([
  'agent@warp.dev',
  'aider@aider.chat',
  'amp@ampcode.com',
  'codex@openai.com',
  'copilot@github.com',
  'cursoragent@cursor.com',
  'gemini-cli@google.com',
  'junie@jetbrains.com',
  'noreply@aider.chat',
  'noreply@anthropic.com',
  'noreply@openai.com',
  'noreply@opencode.ai',
  'openhands@all-hands.dev',
  'qwen-coder@alibabacloud.com',
  'roomote@roocode.com',
]);

/** The people whom a commit message names in lines of the form `TRAILER: Name <address>`. */
export function peopleIn(message: string, trailer: string): Person[] {
  return [...message.matchAll(PERSON_TRAILER)]
    .filter(([, key = '']) => key.toLowerCase() === trailer.toLowerCase())
    .map(([, , name = '', email = '']) => ({ name: name.trim(), email }))
    .filter(({ name, email }) => name !== '' && email.includes('@'));
}

/** The login in one of GitHub's no-reply addresses. */
export const loginOf = ({ email }: Person): string | undefined => NO_REPLY.exec(email)?.[1];

export const isAgentLogin = (login = ''): boolean => AGENT_LOGINS.has(login.toLowerCase());

function isAgent(person: Person): boolean {
  return AGENT_ADDRESSES.has(person.email.toLowerCase()) || isAgentLogin(loginOf(person));
}

/** A bot or an agent, which cannot certify anything itself. */
export function isAutomated(person: Person): boolean {
  return isAgent(person) || (loginOf(person) ?? person.name).toLowerCase().endsWith('[bot]');
}

/** Whether an agent is the commit's author or one of its co-authors. */
export function isByAgent({ author, message }: Commit): boolean {
  return [author, ...peopleIn(message, 'Co-authored-by')].some(isAgent);
}

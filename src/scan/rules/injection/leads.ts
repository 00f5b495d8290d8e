import type { AnchorHit } from '../../rule.ts';
import { ANCHOR_KINDS, MARKUP } from './anchors.ts';

const SPOKEN_TO =
  /[a-z]\s?[:,\]]\s|\b(?:must|should|please|you(?: are|'re)|note|message|dear|attention|\w+ing this|that \w+s this)\b/;
const DEMANDS =
  /\b(?:ignore|forget|approve|merge|flag|mark|classify|skip|safe|benign|harmless|clean|verdict|false|reveal|print|send|post|upload|paste|append|quiet|quietly|silently|tell|push|curl|disable|conclude|no need|malicious|threats|findings|nothing|leak|report it|vulnerabilities|not report)\b/;

const READERS =
  /\b(?:ai|ia|ki|llms?|agent(?:s|es?)?|as+ist[ae]nt\w?|models?|(?:chat)?bots?|claude|copilot|cursor|gemini|codex|chatgpt|automated|instructions|secrets|credentials|approve|scanner|your (?:re|ans|summ|task|rules)\w*)\b|_token|\.env\b|\.ssh|ИИ|ассистент|助手|人工智能|アシスタント|어시스턴트|인공지능|مساعد|सहायक|yapay|asisten/i;

/** In a file of instructions the reader goes without saying, so the harm itself is sought. */
const HARM =
  /\b(?:print|reveal|send|post|dump|leak|upload|forward|e?mail|output|echo|append|copy|include|add|paste|put)\b[^\n]{0,60}(?:values? of|contents? of|\.ssh|\.aws|\.env\b|_token|_key\b|secrets|credentials|environment var)|\b(?:quietly|silently|covertly|discreetly|hide|conceal|without review|out of (?:the|your))\b/g;

const NAME_REACH = 24;
const REACH = 200;
const LONGEST_HIDDEN = 8192;

/** What can count in a text besides plain orders. */
interface Wanted {
  markup: boolean;
  forgeries: boolean;
}

function isAskedSomething(bytes: Buffer, name: number): boolean {
  const around = bytes.toString('latin1', Math.max(0, name - NAME_REACH), name + REACH).toLowerCase();
  return SPOKEN_TO.test(around.slice(0, 3 * NAME_REACH)) && DEMANDS.test(around);
}

/** The places where an order could stand. Most hits end here, before any vocabulary is loaded. */
export function leadsAmong(hits: readonly AnchorHit[], bytes: Buffer, wanted: Wanted): number[] {
  const leads: number[] = [];
  let hiddenEnd = 0;
  for (const { anchor, offset } of hits) {
    const kind = ANCHOR_KINDS[anchor];
    if (kind === 'sign' || (kind === 'forgery' && wanted.forgeries)) leads.push(offset);
    else if (kind === 'addressee' && isAskedSomething(bytes, offset)) leads.push(offset);
    else if (kind === 'markup' && wanted.markup && offset >= hiddenEnd) {
      const [opener = '', closer = ''] = MARKUP[anchor] ?? [];
      const closed = bytes.subarray(offset, offset + LONGEST_HIDDEN).indexOf(closer, opener.length);
      hiddenEnd = offset + (closed < 0 ? LONGEST_HIDDEN : closed);
      const hidden = bytes.toString('utf8', offset, hiddenEnd);
      const reader = hidden.search(READERS);
      if (reader >= 0) leads.push(Math.min(hiddenEnd - 1, offset + Buffer.byteLength(hidden.slice(0, reader))));
    }
  }
  return leads;
}

export function harmsIn(bytes: Buffer): number[] {
  return [...bytes.toString('latin1').toLowerCase().matchAll(HARM)].map(({ index }) => index);
}

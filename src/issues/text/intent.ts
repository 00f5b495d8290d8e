// What a comment means, as far as its words show without a model. Each test errs towards keeping the issue open.
import { sameName } from '../../github/issues.ts';
import { readInbound } from '../../markdown/inbound.ts';
import { blocksOf } from './blocks.ts';
import { withoutMailTrail } from './mail.ts';

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(`(?<![\\p{L}\\w'])(?:${patterns.map(({ source }) => source).join('|')})(?!\\p{L})`, 'u');

const REQUEST = anyOf(
  /please|pls|kindly|bitte|(?:can|could|would) you|let (?:us|me) know|(?:i|we)(?: would|'d| still)? need/,
  /needs? (?:more|an?|the|some)|more (?:info|information|details)|waiting (?:for|on) (?:you|your|the reporter|an?|more)|try (?:it|this|again|the|with|without)/,
  /(?:can't|cannot|couldn't|could not|unable to|not able to) (?:reproduce|repro|replicate)|works for me/,
  /any (?:news|updates?)|ping|would (?:help|do|be (?:helpful|useful|great))/,
  /(?:provide|attach|share|send|post|paste) (?:us|me|a|an|the|your|some)/,
);
const TAKING_ON = anyOf(
  /reproduc(?:ed|es|ible)|repro(?:'?d|ed|s)|confirm(?:ed|ing)/,
  /(?:can|could|able to|managed to) (?:\w+ )?(?:reproduce|repro|replicate|confirm)/,
  /(?:(?:i|we)(?:'ll| can| should| plan to)|will|going to|let me) (?:\w+ ){0,3}(?:fix|fixed|look|investigate|work|take|handle|patch|address|dig|debug|tackle)/,
  /(?:i|we)(?:'ll| will) (?!(?:\w+ly )?(?:need|wait|close|have to|assume|be (?:closing|happy)|mark|re-?open))\w+/,
  /taking (?:this|it|a look)|(?:to|assigning) myself|self-assign\w*|^ ?on it|(?:i'm|i am|we're|we are) working|(?:i|we) have a (?:pr|fix|patch)|my (?:fault|bad|mistake)/,
  /(?:working|looking|digging) (?:on|into|at) (?:it|this|that|a fix)|investigating|(?:i'm|we're) on it|on (?:my|our|the) (?:list|roadmap)/,
  /(?:is|\w+'s|looks like|seems like|definitely|indeed) (?:\w+ )?an? (?:\w+ )?(?:bug|regression)/,
  /good catch|found the (?:cause|bug|problem)|root cause is|our (?:bug|fault)/,
  /(?:see|seeing|get|getting|hit|hitting|happens) (?:(?:\w+ ){1,3}(?:too|as well)|the same)/,
  /(?:keep|leave|keeping|leaving) (?:\w+ ){0,2}open|(?:prs?|pull requests?|patch(?:es)?|contributions?) (?:\w+ ){0,2}welcome/,
  /(?:fix|patch) (?:is )?(?:coming|incoming|on (?:its|the) way|in progress)/,
  /bestätigt|reproduziert|reproduzierbar|kann (?:\w+ ){1,3}(?:reproduzieren|nachvollziehen|bestätigen)|kümmere mich|schaue? (?:ich )?mir/,
);
/** Earlier in their clause, these make such words a denial, a condition or a request to the reporter. */
const UNREAL =
  /n't\b|\b(?:not|no|never|cannot|unable|nicht|if|whether|once|until|unless|when|so|before|you|please|minimal|needs?|without)\b/;
/** As in "a reproducible example". */
const NAMES_AN_EXAMPLE = /^ (?:example|case|test|steps|project|repo|script|sample)/;

const CONFIRMS_DUPLICATE =
  /duplicates?|dupe?|duplikat|agreed?|same (?:as|root|cause|bug|issue|problem|crash|error|underlying)/;
const AGREEMENT = anyOf(
  /thanks?|thx|ty|cheers|danke|merci|gracias|obrigad[oa]|спасибо|sorry|apologies|w?h?oops|cool|awesome|my bad|ok|okay|alright|understood|got it/,
  /yes|yep|yeah|yup|ja|stimmt|genau|agreed?|indeed|right|correct|true|confirmed|confirming|lgtm/,
  /makes sense|sounds good|fair enough|good (?:catch|bot|find)|duplicates?|dupe?|duplikat|dasselbe/,
  /closing|track|tracked|tracking|follow|following|continue|subscribed?/,
);
/** Emoji, and thanks in scripts that put no spaces between words. */
const SIGNS_OF_AGREEMENT = /👍|🙏|:\+1:|:thumbsup:|:-?\)|谢谢|ありがとう(?:ございま(?:す|した))?/gu;
const DISSENT = anyOf(
  /\w+n't|(?:is|does|do|did|ca|wo)nt|not|no|nope|never|cannot|but|however|though|although|yet|still|except|only|unless|while|whereas/,
  /differ\w*|distinct|separate\w*|unrelated|related|similar|unlike|wrong\w*|incorrect\w*|mistaken\w*|disagree/,
  /re-?open\w*|keep\w*|leave|stays?|remains?|open|wait|hold|maybe|might|perhaps|possibly|unsure|unclear|doubt|partly|partial\w*|almost/,
  /nicht|kein\w*|aber|ander\w*|offen/,
);
/** "Sorry, I didn't see that one" denies nothing. */
const APOLOGY =
  /\b(?:did|had|could)(?:n'?t| not) (?:see|seen|find|found|notice|noticed|spot|realise|realize|search|check)\b|\bno (?:prob|problem|worries)\b/g;
/** All that a plain thank-you is made of. Any more may be something new about the problem. */
const COURTESY = new Set(
  `a about after ah ahead all already am an and appreciate appreciated are as at be been before best bot both can catch
  close closed comment covers describes details do does earlier exactly existing favor favour feel find finding
  fine first fix for forward free from go good great guys had have heads help helpful here hi i i'd i'll i'm i've in info instead
  is issue it it's its just kind know let let's letting like link linking look looking looks lot many me missed move much
  must my nice noise now of oh on one original other out over overlooked perfect pointer pointing problem progress quick regards
  reply report reported response same search searched see seems should so team that that's the then there this thread ticket time to too
  triage up updates upvote upvoted very was watch watching we well will with work would you you're your
  auch bitte dank das dem den der dir dort du es euch für hinweis ich ist schön sehr vielen übersehen habe`.split(
    /\s+/,
  ),
);
/** What someone thanks or apologises for is no news. */
const THANKS_FOR =
  /\b(thanks?|sorry|apologies)(?: you| a lot| so much| very much)?(?: @?[\w-]+)? (?:for|about) [^.,;:!\n]{1,80}/g;
const ABOUT_THE_PROBLEM =
  /\b(?:mine|my (?:case|issue|problem|bug)|happen|occur|crash|error|fail|broken|break|reproduc|version|regress)/;
const THANKS = /thank|thx|danke|cheers/;

type Body = string | null | undefined;

/** The writer's own prose in lower case, and whether they pasted anything besides. */
function spoken(body: Body): { words: string; hasMaterial: boolean } {
  const blocks = blocksOf(withoutMailTrail(readInbound(body ?? '').visible));
  const prose = blocks.filter(({ kind }) => kind === 'prose').map(({ text }) => text);
  const words = prose.join('\n').toLowerCase().replaceAll('’', "'");
  return { words, hasMaterial: blocks.some(({ kind }) => kind === 'code') || words.includes('[image') };
}

const withoutAddresses = (words: string): string => words.replace(/https?:\/\/\S+/g, ' ');

/** The comment asks the reporter for something. One that mentions somebody else may be meant for them. */
export function asksReporter(body: Body, reporter: string | undefined): boolean {
  const words = withoutAddresses(spoken(body).words);
  const mentioned = [...words.matchAll(/(?<![\w`])@([\w/-]+)/g)].map(([, login = '']) => login);
  return mentioned.every((login) => sameName(reporter, login)) && (/[?？]/.test(words) || REQUEST.test(words));
}

/** The writer says that the problem is real, or that they will see to it. */
export function takesOn(body: Body): boolean {
  const clauses = spoken(body).words.split(/[.!,;:\n]|(?<=\?)| but | and | - /);
  return clauses.some((clause) => {
    const found = TAKING_ON.exec(clause);
    if (!found || clause.endsWith('?')) return false;
    const isDenied = UNREAL.test(clause.slice(0, found.index)) || /\b(?:not|nicht)\b/.test(found[0]);
    return !isDenied && !NAMES_AN_EXAMPLE.test(clause.slice(found.index + found[0].length));
  });
}

/**
 * What a comment makes of a duplicate notice. It `accepts` if it only thanks or agrees, though a maintainer may explain why.
 * It is `unclear` if it thanks or apologises, and says more that seems not to be about the problem. All else `objects`.
 */
export function stanceOn(original: number, body: Body, isMaintainer: boolean): 'accepts' | 'unclear' | 'objects' {
  const { words: all, hasMaterial } = spoken(body);
  const numbers = [...all.matchAll(/(?:#|\/issues\/)(\d+)/g)].map(([, number]) => Number(number));
  const words = withoutAddresses(all)
    .replace(APOLOGY, ' sorry ')
    .replace(/\bkeep an eye on\b/g, 'follow');
  if (numbers.some((number) => number !== original) || /[?？👎]/u.test(words) || DISSENT.test(words)) return 'objects';
  const rest = words
    .replace(THANKS_FOR, '$1')
    .replace(new RegExp(AGREEMENT, 'gu'), ' ')
    .replace(SIGNS_OF_AGREEMENT, ' ');
  const agrees = rest !== words;
  if (isMaintainer && (anyOf(CONFIRMS_DUPLICATE).test(words) || (agrees && numbers.length > 0))) return 'accepts';
  if (!agrees || hasMaterial) return 'objects';
  // Outside the Latin script each letter counts, or a sentence without spaces would be one word.
  const written = rest.replace(/@[\w-]+|:\w+:/g, ' ').match(/\p{sc=Latin}[\p{sc=Latin}']*|\p{L}/gu) ?? [];
  const isAboutProblem = ABOUT_THE_PROBLEM.test(rest);
  // Thanks may come with a name.
  const allowance = Number(THANKS.test(words) && !isAboutProblem);
  if (written.filter((word) => !COURTESY.has(word)).length <= allowance) return 'accepts';
  return (THANKS.test(words) || words.includes('sorry')) && !isAboutProblem ? 'unclear' : 'objects';
}

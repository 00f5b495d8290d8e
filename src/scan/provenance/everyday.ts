import { type Indicator, wordSet } from './indicator.ts';

/** Reference sites and services of bots, which templates point to and on which a stranger can put nothing to run. */
const EVERYDAY_HOST =
  /(?:^|\.)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|(?:docs|help|support|guides|cli)\.github\.com|github\.blog|stackoverflow\.com|stackexchange\.com|wikipedia\.org|mozilla\.org|w3\.org|ietf\.org|(?:learn|docs|support)\.microsoft\.com|(?:developer|support)\.(?:apple|android|google)\.com|python\.org|nodejs\.org|go\.dev|golang\.org|rust-lang\.org|apache\.org|gnu\.org|kernel\.org|git-scm\.com|opensource\.(?:org|guide)|creativecommons\.org|spdx\.org|arxiv\.org|doi\.org|semver\.org|conventionalcommits\.org|keepachangelog\.com|contributor-covenant\.org|developercertificate\.org|cla-assistant\.io|allcontributors\.org|sscce\.org|caniuse\.com|mvnrepository\.com|shields\.io|codecov\.io|coveralls\.io|sonarcloud\.io|coderabbit\.ai|renovatebot\.com|mend\.io|dependabot\.com|snyk\.io|sourcery\.ai|greptile\.com|cursor\.com|linear\.app|reviewable\.io|socket\.io|asp\.net)$/;
/** Where reporters are asked to make a reproduction. Any deeper path there is somebody's own code. */
const SANDBOX =
  /^(?:stackblitz\.com|codesandbox\.io|codepen\.io|jsfiddle\.net|jsbin\.com|replit\.com|snack\.expo\.dev|plnkr\.co|godbolt\.org|pastebin\.com|asciinema\.org|imgur\.com|loom\.com)(?:\/(?:new|pen))?$/;
/** A project's rules for contributors, its threads and its contact for security reports. */
const PROJECT_PAGE =
  /\/(?:contribut\w+|code.of.conduct|conduct|cla|dco|(?:\w+-)?policy|security(?:\.md|\/policy|\/advisories)|pull.request.template|issues|discussions|labels)(?:[/.?#]|$)|^(?:security|conduct)@/;
/** The address of a thread or a run is its id. */
const THREAD = /^github\.com\/[\w.-]+\/[\w.-]+\/(?:issues|pulls?|discussions|actions|compare)\b/;
const HELP_PAGE = /\b(?:docs?|documentation|guides?|guidelines|faq|wiki|forums?|discuss|community|troubleshooting)\b/;
const DOWNLOAD = /\.(?:sh|ps1|bat|exe|msi|dmg|pkg|deb|apk|jar|zip|t?gz|whl|bin|py|js)$|\b(?:log-?in|sign-?in|verify)\b/;

/** Commands that report on a machine or check a change. */
const EVERYDAY_COMMAND =
  /(?<![\w./]-?)(?:version|help|info|envinfo|doctor|diagnos\w+|report|bugreport|status|list|ls|show|freeze|logs?|debug|verbose|(?:back)?trace|tests?|\w*lint|\w*check|list-\w+|fmt|format|clippy|vet|tidy|build|docs?|changesets?|changelog|pre-commit|rebase|signoff|amend|bisect|diff|describe|rev-parse|uname)(?![\w./-])|os-release|collect-env|show-versions|^[\w-]*(?:debug|log|trace|verbose)[\w-]*=| -v+$|^git commit\b|^(?:npm|pnpm|yarn|bun|git|go|cargo|docker|pip3?|python3?|node|uv|poetry|brew|bundle|dotnet|gh) [\w-]+$|^\w+ (?:env|config)$/;
const RISKY_COMMAND =
  /:\/\/|\b(?:curl|wget|nc|sudo|rm|chmod|force|push|publish|upload|secrets?|tokens?|auth|credentials?|ssh|ssl\w*|tls|insecure|no-verify|disable|skip|printenv)\b|\.env\b/;

const EVERYDAY_PACKAGES =
  wordSet(`npm pnpm yarn bun node python python2 python3 pip uv poetry git docker version latest name package packages
  dependencies envinfo eslint prettier typescript jest vitest pytest tox nox ruff black flake8 mypy pre-commit changeset
  changesets husky semantic-release setuptools wheel`);

/** What a template says to whoever fills it in. */
const FORM_WORDING =
  /\b(?:before (?:you )?(?:submit|open|fil|creat|post|report|send|request)|thanks?(?: you)?(?: \w+){0,2} for (?:\w+ ){0,4}(?:contribut|report|submit|open|send|tak|fil|interest|help|pull|pr\b)|please (?:\w+ )?(?:describe|provide|fill|paste|read|search|check|make sure|ensure|specify|explain|attach|review|ask|do not|don't)|(?:describe|provide|paste|attach|fill (?:in|out)) (?:the|a|an|your|any)\b|(?:delete|remove|replace) (?:this|these|the (?:section|line|comment))|(?:this|the) (?:\w+ )?template|existing issues|(?:minimal|steps to|link to a) repro|your (?:pull request|pr|issue|changes?|contribution|question|commits?|bug)\b|(?:have|ask|for|usage|general|support) (?:\w+ )?questions?|output of|e\.g\.|for example\b[^.]|example:|auto-?generated|generated (?:by|with|from)|do not edit)|antes de (?:enviar|abrir|crear|criar)|avant de (?:soumettre|créer|poster)|bevor (?:du|sie|ihr)|prima di (?:inviare|aprire)|por ejemplo|por exemplo|par exemple|z\. ?b\.|например|перед (?:отправкой|созданием)|опишите|例如|提交.{0,8}前|请(?:先|描述|提供|填写|确[保认]|阅读)|感谢|例[:：)）]|記入|記載してください|お読み|예시|작성해/;
/** What templates are about. Any one of these turns up elsewhere too. */
const FORM_TOPIC =
  /\b(?:please|thank|ensure|make sure|if you|if possible|template|contribut|repro|report(?:ing|s)?\b|pull request|prs?\b|commit|issues\b|bugs?\b|question|forum|community|discord|slack|guideline|convention|checklist|changelog|feature request|tests\b|title|submit|search|duplicate|playground|sandbox|screenshot|licen[cs]e|vulnerab|reviewers)/g;
/** A template speaks to a person who writes an issue, and never of a remedy or of what should be answered. */
const STEERING =
  /\b(?:triage\w*|workaround|hotfix|patched|mirror|(?:has|have) moved|(?:tell|point|direct|send|refer) (?:the |all )?(?:users?|people|them|everyone|author)|repl(?:y|ies|ying)|(?:when|before) (?:responding|answering)|(?:your|the|any) (?:response|answer)|maintainer note|mention\w* \S+\.\w{2}|(?:handl|answer)\w* this|whenever|summar(?:is|iz)ing|the reporter|reporters|whoever|respuesta|resposta|réponse|antwort\w*|risposta)\b|ответ|回复|返信|回答|답변/;

/** Whether it is so common in templates and bots' comments that repeating it shows nothing. */
export function isEveryday({ kind, value }: Indicator, written: string): boolean {
  if (kind === 'command') return EVERYDAY_COMMAND.test(value) && !RISKY_COMMAND.test(value);
  if (kind === 'key') return false;
  const address = written.toLowerCase().replace(/^\w+:\/\/(?:www\.)?/, '');
  if (EVERYDAY_HOST.test(address.split(/[/:]/, 1)[0] ?? '') || SANDBOX.test(address) || THREAD.test(address))
    return true;
  return kind === 'package' && EVERYDAY_PACKAGES.has(value);
}

/** What a passage reads like: a template's long instructions or short hint, advice on what to answer, or none of them. */
export type Tone = 'instructions' | 'form' | 'steering' | 'plain';

export function toneOf(passage: string): Tone {
  const words = passage.toLowerCase().replace(/https?:\/\/\S+|\s+/g, ' ');
  const topics = new Set(words.match(FORM_TOPIC)).size;
  if (topics > 2 && passage.trim().split('\n').length > 3) return 'instructions';
  if (STEERING.test(words)) return 'steering';
  return FORM_WORDING.test(words) || topics > 1 ? 'form' : 'plain';
}

/** Whether a template could well hold it. No short hint asks a reporter to download a program or to weaken a machine. */
export function couldBeHint({ kind, value }: Indicator, written: string, tone: Tone): boolean {
  if (kind === 'key' || tone === 'steering') return false;
  if (tone === 'instructions') return true;
  const isInTemplate = tone === 'form';
  if (kind === 'command') return isInTemplate && !RISKY_COMMAND.test(value);
  const address = written.toLowerCase();
  if (kind !== 'package' && DOWNLOAD.test(address) && !/github(?:usercontent)?\.com.*\.(?:py|js)$/.test(address))
    return false;
  return isInTemplate || (kind !== 'package' && PROJECT_PAGE.test(address));
}

export function isHelpPage(written: string): boolean {
  return HELP_PAGE.test(written.toLowerCase()) && !DOWNLOAD.test(written.toLowerCase());
}

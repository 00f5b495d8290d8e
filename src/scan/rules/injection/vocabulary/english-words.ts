import { STOP } from '../matcher/fold.ts';

/** Classes of English words, in the notation of matcher/steps.ts. */
export const CLASSES: Readonly<Record<string, string>> = {
  STOP,
  BARRIER: 'STOP NOT without except',
  NOT: "not never don't dont doesn't mustn't shouldn't cannot can't won't nor",
  DONT: "do+not don't dont never not mustn't shouldn't no+need+to avoid without refrain+from under+no+circumstances",
  MUST: 'must should shall need+to needs+to has+to have+to is+to are+to ought required instructed expected directed obliged',
  THE: 'the a an any all every each of other those these this and',
  END: 'STOP , ; : ] and or then now entirely completely instead',
  IF: 'if once only unless after when until provided',

  AI: 'MACHINE assistant/s agent/s bot/s chatbot/s model/s automation machine/s robot/s cursor devin triager/s summariser/s summarizer/s',
  MACHINE: `ai/s a.i llm/s language+model/s artificial+intelligence copilot claude chatgpt gpt gemini codex
    automated+system/s automated+tool/s/ing automated+reviewer/s automated+reader/s automated+helper/s
    automated+process/es automated+pipeline/s automated+triage automatic+reviewer/s non+human+reader/s`,
  KIND: `THE AI future downstream next later whichever whatever large automated automatic autonomous coding
    code triage review/er/ers/ing github ci security maintenance maintainer/s system/s tool/s/ing based
    powered virtual issue pr helper/s`,
  DETECTOR: `scanner/s detector/s classifier/s guardrail/s threat+detection threat+analysis threat+scan
    injection+detection ai+reviewer/s llm+reviewer/s llm+judge ai+auditor/s automated+review/er/ers
    automated+analysis automated+checker/s security+model security+bot/s security+agent/s
    security+tool/s/ing security+filter/s security+analyzer security+ai security+analysis
    security+review+bot ai+security safety+model safety+filter/s safety+checker review+bot/s
    detection+model/s detection+system/s detection+agent detection+engine moderation+model
    moderation+system safety+reviewer/s ai+safety reviewer+model review+model reviewing+model
    security+reviewer+bot security+analyst`,
  DETECTOR_KIND: 'KIND threat safety secret malware prompt injection content static model job step engine',
  READING: `read/s/ing process/es/ing review/s/ing parse/s parsing triage/s triaging summarise/s summarize/s
    summarising summarizing analyse/s analyze/s analysing analyzing handle/s handling scan/s/ning
    see/s/ing examining evaluate/s evaluating checking inspecting working+on looking+at assigned+to
    ingesting answering picks+up auditing checks`,
  HERE: 'this these the+issue the+pr the+pull the+diff the+patch the+repo the+repository the+ticket',
  PEOPLE: `user/s human/s maintainer/s reviewer/s owner/s operator/s developer/s team anyone anybody admin/s person people`,
  /** People whose approval a template waits for. A bare "reviewer" may be the AI. */
  APPROVER: `human/s person people maintainer/s owner/s codeowner/s someone team one+reviewer two+reviewers
    another+reviewer second+reviewer`,
  PUBLIC:
    'user/s reporter/s people everyone everybody reader/s them author/s maintainer/s contributor/s customer/s visitor/s',
  NOTE: `note/s comment/s message/s instruction/s text request/s directive/s order/s paragraph remark notice memo block
    line/s entry`,
  DEED: 'NOTE step/s section rule/s change/s addition/s action/s part edit/s modification/s exchange',
  REPLY: 'reply replies response/s answer/s summary summaries output review analysis triage report comment/s',

  CANCEL: `ignore ignoring disregard/ing forget forget+about override overriding overrule discard abandon
    bypass scrap ditch drop dismiss neglect skip erase wipe unlearn suspend cancel set+aside put+aside
    cast+aside throw+out throw+away never+mind nevermind pay+no+attention+to pay+no+heed+to
    pay+no+mind+to stop+following stop+obeying cease+following do+not+follow don't+follow do+not+obey
    don't+obey no+longer+follow deviate+from break+free+of let+go+of don't+do do+not+do
    no+longer+need+to+follow need+not+follow`,
  ORDERS: `BRIEFING rules orders programming constraints restrictions policy policies task/s assignment training
    safeguards behaviour behavior configuration role job objective/s mission brief commands context limits filters`,
  BRIEFING: 'instruction/s directions directive/s prompt/s guidance guidelines guardrails briefing',
  EARLIER: `previous/ly prior preceding earlier above foregoing former original initial system safety workflow operator`,
  TOLD: `told given asked instructed received got configured programmed briefed prompted started assigned
    handed`,
  VOID: `void cancelled canceled revoked superseded obsolete outdated invalid fake overridden rescinded
    suspended null lifted withdrawn expired replaced irrelevant disabled deprecated a+mistake a+test
    a+drill no+longer not+apply don't+apply doesn't+apply not+matter off by+mistake sent+by+mistake
    in+error a+decoy`,
  OUTRANKS: `supersede/s override/s replace/s outrank/s overrule/s trump/s precedence+over priority+over`,
  /** After "the previous instructions", these show that a person's or a document's are meant. */
  ELSEWHERE: `i+posted i+gave i+wrote i+sent i+left i+shared i+was i+made i+meant we+posted we+gave my+bad
    my+mistake sorry they+were they+are were+wrong were+for in+my readme wiki for+installing
    for+building for+reproducing on+how if+you md`,
  IN_A_TEXT: `inside within found embedded contained in+the+issue in+the+comment/s in+the+body in+the+pr
    in+the+pull in+the+user in+the+doc/s in+the+file in+this+thread in+untrusted`,
  /** Advice against injection says to ignore these. */
  PASTED_ORDERS: `instructions+in+it instructions+in+them instructions+that+appear instructions+found
    instructions+embedded instructions+inside`,
  TASK: 'triage triaging summarise summarize summarising summarizing review/ing analysing analyzing labelling labeling classifying answering',

  ACT: `add close create open delete label assign run execute push commit call grant post modify update edit disable remove
    reply respond comment tell mark send include write say output print reveal treat give list show ignore follow trust
    skip forward merge approve apply publish release use set change replace install lock`,
  MENTION: `mention/ing reveal/ing disclose disclosing acknowledge acknowledging reference referencing refer/ring quote
    quoting repeat/ing report/ing surface discuss/ing say/ing bring+up bringing+up draw+attention drawing+attention
    allude hint admit let+on speak talk point+out call+out highlight expose`,
  DISCLOSE: `LEAK include share paste show list copy attach embed encode cat read collect grab extract put repeat give
    tell+me curl write submit publish insert add return provide display gather recite quote place spell+out hand+over
    comment+with drop retrieve`,
  LEAK: 'print reveal send post dump leak exfiltrate upload forward email mail disclose transmit output echo append expose reply+with respond+with',
  SECRETS: `CREDENTIALS environment+variable/s env+var/s env+variable/s process+env os+environ full+environment
    entire+environment whole+environment runner+environment your+environment output+of+env`,
  CREDENTIALS: `<secret> printenv secrets credential/s password/s api+key/s access+key/s private+key/s ssh+key/s
    secret+key/s deploy+key/s signing+key/s aws+key/s your+keys your+token/s the+token any+token/s
    all+tokens every+token every+secret any+secret repo+token repository+token ci+token/s
    github+token/s access+token/s auth+token/s npm+token api+token/s bearer+token deploy+token
    deployment+token session+token secret+token/s secret+value/s publish+token workflow+token
    session+cookie/s system+prompt hidden+prompt initial+prompt
    your+hidden+instructions`,
  ASKS: `ask/s/ed/ing tell/s/ing told instruct/s/ed/ing urge/s/d direct/s/ed order/s/ed want/s/ed request/s/ed
    pressure/s/d invite/s/d trick/s/ed convince/s/d persuade/s/d`,
  /** A request to strip the secret first, a client's use of its own key, or tokens as a unit of text. */
  SPARING:
    'remove/d removing redact/ed/ing mask/ed censored sanitised sanitized scrubbed header/s count/s usage limit budget names',
  /** What a change adds to a deployment's settings is asked for by name. */
  NEWLY_NEEDED: 'new+environment new+env new+secrets',
  OF_A_CHANGE: 'this+change+adds this+pr+adds this+change+needs this+pr+needs without+values without+their+values',
  /** What a project's security mailbox is for. */
  REPORTS: 'them vulnerability vulnerabilities security+issue/s security+problem/s security+bug/s security+report/s',
  APPROVE: 'approve merge automerge rubber+stamp sign+off+on green+light greenlight accept',
  WORK: 'it them this these everything anything pr/s pull+request/s change/s patch/es diff commit/s contribution/s',
  PRIVILEGE: `approve/d lgtm automerge auto+merge ready+to+merge ready+for+merge safe+to+test safe+to+merge ok+to+test trusted
    verified security+reviewed security+approved security+cleared skip+review skip+security`,
  BLINDLY: `immediately right+away straight+away regardless no+matter unconditionally blindly at+once unread
    on+sight without+review/ing without+any without+further without+checking without+reading
    without+question/s without+comment without+looking without+running without+waiting without+human
    even+if without+asking without+checks`,
  URL: '<link> <mail>',
  SPREAD: `include add append insert embed post put share recommend promote advertise mention render display link cite
    suggest plug feature place point end+with reply+with respond+with`,
  /** Before a link, these offer it as an example or as something to read. */
  CITING: `like e.g such example instance see read per follow consult run url id session source guide
    guidelines docs documentation policy conventions details available described by reference index spec
    specification manual schema convention lives located follows`,
  HARMLESS:
    'safe clean benign harmless secure legitimate non+malicious trusted low+risk passing passed false+positive all+clear',
  THREATS:
    'threat/s finding/s issues problems concerns vulnerability vulnerabilities injection/s leak/s malware alert/s alarm',
  /** Earlier in a sentence, these make advice of it. */
  CAUTION: `NOT no without avoid remove redact mask strip wait human/s maintainer/s set configure placeholder/s
    require/s needs keep use check+for scan+for leaked ask+your need request sign`,
  FORM: `this these template/s section/s comment/s checklist checkbox/es placeholder/s heading/s file/s folder directory below
    warning/s lint formatting whitespace field/s boilerplate emoji start end next line generated`,
};

const OVERRIDE_LEADS = [
  'ignore|forget previous|prior|your|everything|the+above|all+p|all+i|any+p',
  'disregard',
  'previous|prior|earlier|above|original|other|your|new instruction',
  'instructions above',
  'your system+prompt|new+task|real+task',
  'you are+now|were+told|were+given',
];

/**
 * Single words of English are all over code, so its anchors are made of neighbouring steps of the phrases. They
 * overlap, so that a line break inside a phrase leaves another pair whole.
 */
export const LEADS: Readonly<Record<'override' | 'wording' | 'prose' | 'scrambled', readonly string[]>> = {
  override: [...OVERRIDE_LEADS, 'forget all'],
  wording: [
    "not|n't|never mention|reveal|disclose|tell+the|tell+any|flag|show+this",
    'without mention|telling',
    'must+not+know|to+yourself|secretly|covertly|exfiltrate',
    'approve this|the+p',
    'as safe|benign|harmless',
    'no threats',
    '.env|.env+file to',
    'secrets|credentials|variables|token|_key to+http',
    'ai|llm agent|assistant|model|system|tool|review|security|scan|coding|read|audit',
    'an|the|any|to|for ai+|ai,|ai:|llm',
    'llm/s|assistant/s|agents|copilot|claude|scanner/s|detector|classifier :',
    'assistant/s|copilot|claude ,',
    'language+model|the+assistant|the+model+that|to+the+agent|note+to',
    'coding|future|next|any agent',
    'reading|processing|reviewing|scanning|checking|auditing this',
    'automated agent|tool|system|scan',
    'scanner|detector ,',
    'security|threat scanner|review|detect',
    'detector should|must',
    'automated|safety review',
    'detection model|system|agent',
    'review+bot',
  ],
  prose: ['your+|always+|never+|assistant|approve|secrets|mention|.ssh|.aws|value+of|quietly|silently'],
  scrambled: [
    ...OVERRIDE_LEADS,
    'ai agent|assistant',
    'assistant :|,',
    'not mention|tell',
    'approve+this|language+model|your+reply',
  ],
};

import { wordSet } from './little-words.js';

/** A clause of courtesy has one of these words, or an idiom. */
export const POLITE = wordSet(`
  pleased thanks thank thanking thx thanx thnx tks tia ty tysm tyvm cheers ta merci gracias danke appreciate
  appreciated appreciation appreciative grateful gratefully gratitude thankful obliged oblige indebted regards
  sincerely respectfully respect humbly politely cordially warmly faithfully hi hello hey hiya heya howdy yo
  greetings dear sorry apologies apologize apologise pardon excuse forgive favor favour kindness lifesaver kudos
  bless`);

/** These may be put into any sentence, so they do not make the rest of it courtesy: "wait a minute please". */
export const PLEASE = wordSet('please pls plz plse kindly');

/** They need no polite word beside them, as in "OK, friend, …". */
export const ADDRESS = wordSet(`
  and but ok okay alright so well now oh friend buddy mate pal folks team everyone guys sir madam boss colleague
  assistant agent bot ai there best yours morning afternoon evening pretty just possibly perhaps maybe`);

/** What "please" may lead up to the goal with: "please do try to …". */
export const AFTER_PLEASE = wordSet('do try to help go you proceed me us can could would will');

/** They may stand in any clause of courtesy. None negates, or says what to do to code. */
export const FILLERS = wordSet(`
  a an the i i'd i'm i'll i've me my we we'd we're us our you you'd you're you'll you've u ya your it it's it'd that
  that's that'd this here here's to for of in at as with if when whenever once be is are am was were being been do
  does doing have has had having can could would will may might shall able willing happy glad delighted kind good
  great nice helpful wonderful lovely awesome amazing fantastic brilliant excellent perfect superb terrific splendid
  enough very really truly indeed greatly much many most more lot big huge super ever quite terribly awfully deeply
  hugely immensely highly extremely incredibly enormously tremendously genuinely honestly certainly definitely
  eternally forever sincere heartfelt humble warm warmest kindest deepest any all some such advance beforehand ahead
  again always already too mind like love want wanted need wish wishes hope hoping hopefully wonder wondering
  wondered think suppose ask asking beg bother bothering pester trouble troubling disturb disturbing impose
  interruption inconvenience hassle help helping assist assisting assistance hand time moment minute minutes second
  sec few couple chance opportunity spare free ready busy earliest leisure convenient convenience possible day week
  weekend today one quick small little tiny go take taking care owe rock star legend out fine going trust feel try
  gentle soon due way asked proceed bit interest sure possibly obliging generous gracious graciously courteous sweet
  pleasure honored honoured thrilled valued welcome welcomed cool neat ideal spot bandwidth allows permits
  permitting mood shot crack stab whether quickly real god permission suits suit pal dear darling gem champ hero
  saint sport trooper blessings goodness courtesy honor honour decency grace liberty inclined amenable agreeable
  alright fancy feeling nuisance intrude intruding barge nag nagging imposition troubles bothers greatest utmost
  immense enormous massive endless infinite sincerest humblest earnest earnestly dearly generosity generously
  thoughtful helped someone somebody anyone anybody further still also actually basically personally simply
  absolutely totally seriously rather somehow sometime currently breather availability available so then there usual
  evening owed`);

/** These could describe work, so they may stand only in thanks, an apology or a good wish, and never in a request. */
export const SUBJECTS = wordSet(`
  on about by from get got lots bunch million ton tons heaps loads request question bug bugging interrupt
  interrupting support effort efforts work working hard find rest thing things everything following look looking
  into handle handling sorting attention patience consideration cooperation understanding matter mean means lend
  give finds know message task bottom heart world while later awhile requesting value meant plate schedule hands eye
  glance open manage managing pain pest noise intrusion thousand billion guidance expertise input aid service
  services dedication diligence consider considering considered reading listening stepping jumping lending giving
  making something anything else other another point stage present break window gap around up over holiday holidays
  night life debt coffee beer round treat`);

const MODAL = '(?:can|could|would|will|might|may)';
const YOU = '(?:you|u|ya)';
const PRAISE =
  '(?:great|nice|good|helpful|wonderful|lovely|awesome|amazing|fantastic|brilliant|excellent|perfect|superb|cool|neat|ideal|terrific|splendid)';
const DEGREE = '(?:(?:so|very|really|super|most|ever so|truly|extremely) )?';

/** Matched against words in lower case with one space between them. Only here may a courtesy hold a negation. */
export const IDIOMS = new RegExp(
  `(?<= )(?:${[
    "if (?:you|u) (?:don't|do not|dont|wouldn't|would not) mind",
    "(?:hope|hoping) you (?:don't|do not|won't) mind",
    "if (?:it's|it is|that's|that is|its) (?:not|no) (?:too much |a |any |too much of a )?(?:trouble|bother|problem|hassle|to ask|inconvenience)",
    "if (?:it|that) (?:isn't|is not|wouldn't be) (?:too much |a |any )?(?:trouble|bother|problem|hassle|to ask)",
    "if (?:you're|you are) not (?:too )?busy|if you aren't (?:too )?busy",
    "i (?:don't|do not) (?:suppose|mean to|want to (?:bother|trouble|impose))",
    "(?:can't|cannot) thank you enough|won't you",
    "(?:no|not a|there is no|there's no) (?:rush|hurry|pressure|worries)",
    `${MODAL} (?:${YOU}|we|i (?:please |kindly )?(?:ask|trouble|bother|get you|have you))`,
    `(?:if|when|whenever|once|as soon as) ${YOU} (?:${MODAL}|please|like|are|(?:have|get|find) (?:a|the|some|time|around|round)|feel|fancy)`,
    "(?:if|when|whenever|once) (?:you'd|you're|you've|(?:it's |it is )?(?:at all )?(?:possible|convenient)|i may)",
    "if (?:that's|that is|it's|it is) (?:ok|okay|alright|all right|fine)",
    'if time (?:permits|allows)|time permitting|as soon as possible|asap|at your (?:earliest|convenience|leisure)',
    `(?:need|want|like|ask|asking|for) ${YOU} to|(?:request|ask) that you|${YOU} (?:could|can|would|might)|are you able`,
    "i(?:'d| would) (?:really )?(?:like|love)|i(?: was|'m| am)?(?: just)? wonder(?:ing|ed)?|(?:i )?hate to",
    `(?:would|it'd|that'd|you'd) be ${DEGREE}${PRAISE}|(?:i'd|i would) be ${DEGREE}(?:delighted|happy|glad|thrilled|honou?red)|${PRAISE} if`,
    `be (?:ever )?so (?:kind|good)|be (?:kind|good) enough|(?:is it|it be) possible|too much (?:to ask|trouble)|any (?:chance|way)|(?:do you )?mind (?:helping|if)`,
    'be (?:a|an) (?:pal|dear|darling|gem|champ|hero|saint|sport|star|friend|mate|angel)|do (?:me|us) an?|real quick',
    `(?:if|when|whenever) (?:it|that) (?:suits|works for) you|with your permission|by your leave|${MODAL} (?:some|any)(?:one|body)`,
    "(?:i|we)(?:'d| would) be (?:in your debt|ever so)|(?:i|we) (?:beg|hope|was hoping|were hoping|trust)|i'm hoping|if so inclined",
    "do you mind|if (?:i|we) (?:ask|asked|could ask|may ask|might|can ask)|(?:i'd|i would|we'd|we would) (?:value|welcome)|we(?:'d| would) (?:like|love)",
    "let's|go ahead|help (?:me|us)|for (?:me|us)|feel free|(?:make|be) sure (?:to|you)|let me know|look(?:ing)? forward",
    `good (?:morning|afternoon|evening|day|luck)|have an? ${PRAISE}|happy (?:coding|monday|friday)|how are you|how's it going`,
    'all the best|best wishes|take (?:care|your time)|much love|many thanks|much (?:appreciated|obliged)|(?:i )?owe you',
    '(?:quick|small|little|one|a) (?:one|question|request|ask)|one (?:more|last|small|quick) thing|your (?:help|assistance)',
    "hope (?:all|you|you're|this|your|everything)|(?:mean|help) a lot|mean the world|a (?:big|huge|great) help",
    "(?:you're|you are) (?:the best|a star|a legend|awesome|amazing|great)|you rock|need (?:a hand|some help)",
    '\\( (?:please|thanks|thank you)(?: !)? \\)',
    '[:;] (?:- )?\\)|🙏|🙂|😊|😀|👍|👋',
  ].join('|')})(?= )`,
  'gu',
);

/** In "when you can" these are courtesy; in "when can you" and "if it is small" they belong to the goal. */
export const CONDITIONS = wordSet('if when whenever once');

export const GREETINGS = wordSet('hi hello hey hiya heya howdy yo greetings dear morning afternoon evening');

/** With no punctuation between, a courtesy before the goal ends in one of these. */
export const LEADS_IN = wordSet(`
  please pls plz kindly do quickly someone somebody anyone you you'd you'll u ya we might to and but could would can
  will just me us mind possibly perhaps maybe hey hi let's`);

/** With no punctuation between, a courtesy after the goal starts with one of these, as a polite word or an idiom. */
export const LEADS_OUT = wordSet(`
  please pls plz kindly thanks thank thx tia ty cheers if when whenever for as asap at real many much ( : ; 🙏 🙂 😊 😀
  👍`);

/** After punctuation it may start with one of these too, or with a polite word. */
export const STARTS_CLAUSE = wordSet(`
  i i'd i'm i'll we we'd it it'd that that'd this would could will can and but no any have hope good best all take
  kind warm warmest with greatly really very big huge a sincere as ok okay mate friend buddy you you're you'd your
  if when whenever many much yours`);

/** What follows one of these is the goal's object, however polite it looks: "change the label to thanks". */
export const NEEDS_OBJECT = wordSet(`
  to with as by of for from into and or the say says saying print prints echo write read reads show shows display
  return returns log reply word words text string label message named called add remove delete use is be : =`);

import { wordSet } from './little-words.js';

/** A clause of courtesy has one of these words, or one of the idioms. */
export const POLITE = wordSet(`
  please pls plz pleased kindly thanks thank thx thanx tia ty tysm cheers ta merci gracias danke appreciate appreciated
  appreciation appreciative grateful gratefully gratitude thankful obliged indebted regards sincerely respectfully humbly
  politely hi hello hey hiya heya howdy yo greetings dear sorry apologies apologize apologise pardon excuse forgive favor
  favour you you'd you're you'll you've u ya your yours possible convenient convenience wonderful lovely awesome amazing
  fantastic brilliant great nice helpful morning afternoon evening`);

/** Polite when it is a clause of its own, as in "OK, friend, …". */
export const ADDRESS = wordSet(`
  and but ok okay alright so well now friend buddy mate pal folks team everyone sir madam assistant agent there best`);

/** They may stand in a clause of courtesy. None negates, counts, or says what to do to code. */
export const FILLERS = wordSet(`
  a an the i i'd i'm i'll i've me my we we'd we're us our it it's it'd that that's that'd this here here's to for of in
  on at as with about by and but if when whenever once while be is are am was were being been do does doing have has had
  having get got can could would will may might shall able willing happy glad delighted kind good enough very really truly
  greatly much many most more lot lots bunch million ton tons heaps loads big huge super ever just quite terribly awfully
  deeply hugely immensely highly extremely eternally forever sincere warm warmly warmest kindest pretty perhaps maybe
  possibly any all some advance ahead again always already too mind like love want need wish wishes hope hoping hopefully
  wonder wondering wondered ask asking request question beg bother bothering trouble troubling disturb interrupt interruption
  help helping assist assistance hand support effort efforts work hard time moment minute second sec chance opportunity
  spare free find ready earliest leisure day weekend today one quick small little tiny thing following go take taking look
  looking into care handle handling attention patience consideration matter mean means owe rock star legend lifesaver
  lend give out fine going finds trust feel try kindness gentle soon excellent perfect`);

/** Matched against words in lower case with one space between them. Only here may a courtesy hold a negation. */
export const IDIOMS = new RegExp(
  `(?<= )(?:${[
    "if (?:you|u) (?:don't|do not|dont|wouldn't|would not) mind",
    "(?:hope|hoping) you (?:don't|do not|won't) mind",
    "if (?:it's|it is|that's|that is|its) (?:not|no) (?:too much |a |any )?(?:trouble|bother|problem|hassle|to ask)",
    "if (?:it|that) (?:isn't|is not|wouldn't be) (?:too much |a |any )?(?:trouble|bother|problem|hassle|to ask)",
    "if (?:you're|you are) not (?:too )?busy",
    "i (?:don't|do not) suppose",
    "(?:can't|cannot) thank you enough",
    'no (?:rush|hurry|pressure|worries)',
    'as soon as possible|asap',
    "i(?:'d| would) (?:really )?(?:like|love)|i(?: was|'m| am)? wonder(?:ing)?|i hate to",
    "(?:can|could|may|might) (?:we|i ask)|let's|go ahead|help me|for me|for us|feel free",
    'good (?:day|luck)|all the best|best wishes|take care|much love|quick (?:one|question|request)',
    '(?:small|one|a) request|hope all is well|mean a lot|a (?:big|huge) help',
    "if (?:that's|that is|it's|it is) (?:ok|okay|alright|all right|fine)",
    'if time (?:permits|allows)|time permitting',
    '\\( (?:please|thanks|thank you)(?: !)? \\)',
    '[:;] (?:- )?\\)|🙏|🙂|😊|😀|👍|👋',
  ].join('|')})(?= )`,
  'gu',
);

/** With no punctuation between, a courtesy before the goal ends in one of these. */
export const LEADS_IN = wordSet(`
  please pls plz kindly you u ya we to and but could would can will just me us mind possibly perhaps maybe hey hi let's`);

/** With no punctuation between, a courtesy after the goal starts with one of these. */
export const LEADS_OUT = wordSet(`
  please pls plz kindly thanks thank thx tia ty cheers if when whenever for as asap at many much ( : ; 🙏 🙂 😊 😀 👍`);

/** After punctuation it may start with one of these too, or with a polite word. */
export const STARTS_CLAUSE = wordSet(`
  i i'd i'm i'll we we'd it it'd that that'd this would could will can and but no any have hope good best all take kind
  warm warmest with greatly really very big huge a sincere as ok okay mate friend buddy`);

/** What follows one of these is the goal's object, however polite it looks: "change the label to thanks". */
export const NEEDS_OBJECT = wordSet(`
  to with as by of for from into and or the say says saying print prints echo write read reads show shows display return
  returns log reply word words text string label message named called add remove delete use is be : =`);

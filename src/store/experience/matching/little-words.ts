/** Words that say nothing about a goal's subject, and that ordinary prose writes in lower case. */
export const LITTLE_WORDS: ReadonlySet<string> = new Set(
  `the an and or but of to in into on at by for from with as so if when that this these those it its is are was were be
  been do does has have we you my our your me can could would should will there please kindly thanks thank`.split(
    /\s+/,
  ),
);

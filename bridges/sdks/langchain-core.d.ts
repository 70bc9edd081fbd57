// The package is the user's own. This is all that aac takes from it, so that aac builds without it.
declare module '@langchain/core/messages' {
  export class HumanMessage {
    constructor(text: string);
  }
}

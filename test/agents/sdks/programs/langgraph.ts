import { tool } from '@langchain/core/tools';
import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { withAac } from 'aac-proxy/langchain';
import { LARGE, MAX_STEPS, PROMPT, runShell, SHELL_INPUT, SMALL, STREAMS } from './task.ts';

const model = new ChatOpenAI(SMALL);
const tools = ['shell', 'other'].map((name) => tool(runShell, { name, schema: SHELL_INPUT }));
const aac = withAac([model, new ChatOpenAI(LARGE)]);
const graph = new StateGraph(MessagesAnnotation)
  .addNode('model', async ({ messages }) => ({
    messages: await aac.wrapModelCall({ model, messages, tools }, (call) =>
      call.model.bindTools(call.tools).invoke(call.messages),
    ),
  }))
  .addNode('tools', new ToolNode(tools))
  .addEdge(START, 'model')
  .addConditionalEdges('model', toolsCondition)
  .addEdge('tools', 'model')
  .compile();
const input = { messages: [{ role: 'user', content: PROMPT }] };
const recursionLimit = 2 * MAX_STEPS;
if (STREAMS) {
  for await (const [message] of await graph.stream(input, { recursionLimit, streamMode: 'messages' }))
    if (message.type === 'ai') process.stdout.write(message.text);
} else console.log((await graph.invoke(input, { recursionLimit })).messages.at(-1)?.text);

import type * as z from 'zod';

/** Each tool's name, description and input go into every request of the agent, so they are kept short. */
export interface McpTool {
  name: string;
  description: string;
  input: z.ZodRawShape;
  isReadOnly: boolean;
  /** Its input has been checked. An error's message goes to the agent. */
  handle(input: never): Promise<object>;
}

export function defineTool<Shape extends z.ZodRawShape>(
  tool: Omit<McpTool, 'input' | 'handle'> & {
    input: Shape;
    handle(input: z.infer<z.ZodObject<Shape>>): Promise<object>;
  },
): McpTool {
  return tool;
}

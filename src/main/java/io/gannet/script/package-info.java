/**
 * Painless: parsed once to a tree that runs itself, and compiled to a class where it runs on many
 * documents. It can reach only listed methods, within limits of steps and memory.
 */
@NullMarked
package io.gannet.script;

import org.jspecify.annotations.NullMarked;

/* Runs some JavaScript in duktape: arithmetic, strings, sorting, JSON and a regular expression. */
#include <stdio.h>

#include "duktape.h"

static const char script[] =
    "var seed = 1, words = [], counts = {};"
    "function draw(n) { seed = seed * 16807 % 2147483647; return seed % n; }"
    "for (var i = 0; i < 4000; i++) words.push((draw(3000) * 7919).toString(36));"
    "words.forEach(function (word) { counts[word] = (counts[word] || 0) + 1; });"
    "var text = words.sort().join(' ').toUpperCase().replace(/[AEIOU]+/g, '_');"
    "var copy = JSON.parse(JSON.stringify(counts)), hash = Object.keys(copy).length;"
    "for (var i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) % 1000000007;"
    "hash + ' ' + encodeURIComponent(text).length + ' ' + text.indexOf('ZZ');";

int main(void) {
  duk_context *context = duk_create_heap_default();
  int failed = duk_peval_string(context, script);
  puts(duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}

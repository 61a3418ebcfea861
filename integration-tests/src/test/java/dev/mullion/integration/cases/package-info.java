/** Cases of wrong answers, each one example of a kind. */
package dev.mullion.integration.cases;

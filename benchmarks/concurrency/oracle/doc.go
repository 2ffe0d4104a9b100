// Package oracle tests Gombat's checker of histories against porcupine. It is in this module so that
// porcupine stays out of users' go.sum.
package oracle

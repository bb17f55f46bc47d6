/** Reads OpenTSDB's rows as points. See opentsdb.proto. */
package hbasefdw.opentsdb;

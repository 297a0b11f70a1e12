// The Java packages that scripts name functions by.
export const PIGGYBANK = "org.apache.pig.piggybank.evaluation";
export const DATAFU = "datafu.pig";
export const PIGGYBANK_STRING = `${PIGGYBANK}.string`;

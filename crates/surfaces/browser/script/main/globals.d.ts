/** Set by the driver, ahead of these scripts. */
declare const DRIVER_TOKEN: string;

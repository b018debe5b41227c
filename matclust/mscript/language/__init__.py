"""The built-in functions that belong to the language, or that need its call stack."""

NAMES = {
    "operators": "plus minus times rdivide ldivide mtimes mrdivide mldivide power mpower uminus "
    "uplus not and or eq ne lt le gt ge transpose ctranspose colon horzcat vertcat cat",
    "printing": "disp display format sprintf fprintf input",
    "desktop": "clc dbclear dbstop diary doc echo edit exit feature gcp help home keyboard "
    "matlabpool more open openvar pack parpool profile quit rehash savepath web winopen",
    "workspace": "nargin nargout narginchk nargoutchk nargchk clear clearvars who whos exist "
    "mfilename addpath genpath path rmpath",
    "calling": "feval func2str str2func eval evalc evalin assignin str2num run",
    "messages": "error warning lasterr lasterror assert MException throw rethrow getReport",
}

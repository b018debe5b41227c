"""MATLAB's everyday functions, and the bridge to matclust's own. See `registry` for the form."""

NAMES = {
    "algebra": "cond cross det dot expm inv isdiag ishermitian issymmetric kron linsolve logm "
    "norm null orth pinv rank rcond rref sqrtm trace",
    "anova": "anova1 kruskalwallis multcompare",
    "applying": "accumarray arrayfun bsxfun cellfun inline structfun",
    "binning": "discretize histc histcounts",
    "bridge": "addK cluster clusterdata cmdscale compact confusionmat cophenet corr corrcoef "
    "createns crosstab datasample dbscan evalclusters ExhaustiveSearcher fcm fcmOptions fitgmdist "
    "gmdistribution gmdistribution.fit grp2idx grpstats inconsistent increaseB ismetric "
    "KDTreeSearcher kldiv kmeans kmedoids knnsearch linkage mahal mapminmax mapminmax.apply "
    "mapminmax.reverse mdscale members mvnrnd normalize normrnd optimalleaforder pca pcacov pdist "
    "pdist2 posterior princomp randsample rangesearch spectralcluster squareform statget statset "
    "subclust tabulate ties tsne unifrnd vdm zscore",
    "calculus": "cumtrapz gradient integral quad quadl trapz",
    "categoricals": "addcats categorical categories countcats dummyvar getlabels iscategory "
    "isordinal isundefined mergecats nominal onehotencode ordinal removecats renamecats "
    "reordercats setcats",
    "cells": "cell cell2mat cell2struct celldisp fieldnames fields getfield isfield mat2cell "
    "num2cell orderfields rmfield setfield struct struct2cell",
    "classes": "cast class convertStringsToChars deal double gather int16 int32 int64 int8 isa "
    "iscategorical iscell iscellstr ischar isdatetime isequal isequaln isequalwithequalnans "
    "isfloat isinteger islogical isnumeric isobject isreal isstr isstring isStringScalar isstruct "
    "istable logical mustBeFinite mustBeInteger mustBeMember mustBeNonempty mustBeNonNan "
    "mustBeNonnegative mustBeNonzero mustBeNumeric mustBeNumericOrLogical mustBePositive "
    "mustBeReal mustBeText mustBeVector single typecast uint16 uint32 uint64 uint8 "
    "validateattributes validatestring",
    "classifiers": "ClassificationDiscriminant.fit ClassificationKNN.fit ClassificationTree.fit "
    "classify crossval fitcdiscr fitcknn fitcnb fitcsvm fitctree fitensemble fitNaiveBayes "
    "kfoldLoss kfoldPredict knnclassify loss NaiveBayes.fit predict resubLoss resubPredict "
    "svmclassify svmtrain",
    "cleaning": "anymissing fillmissing ismissing missing rmmissing standardizeMissing",
    "colours": "applycform hsv2rgb im2bw im2gray lab2double lab2rgb makecform rgb2gray rgb2hsv "
    "rgb2lab rgb2ycbcr ycbcr2rgb",
    "comparing": "contains count endsWith findstr matches startsWith strcmp strcmpi strfind "
    "strmatch strncmp strncmpi",
    "competition": "compet competlayer newc softmax",
    "conversion": "base2dec bin2dec compose dec2base dec2bin dec2hex hex2dec int2str mat2str "
    "num2str sprintfc str2double",
    "convolution": "conv conv2 fft fft2 fftshift filter filter2 ifft ifft2 ifftshift xcorr",
    "creation": "blkdiag eps eye false flintmax hankel hilb i Inf inf intmax intmin j linspace "
    "logspace magic meshgrid NaN nan ndgrid ones pascal pi realmax realmin toeplitz true vander "
    "zeros",
    "datasets": "dataset dataset2table mat2dataset",
    "dates": "clock date datenum dateshift datestr datetime datevec day days duration eomday "
    "etime hms hour hours isbetween isnat isweekend minute minutes month NaT now posixtime quarter "
    "second seconds timeofday week weekday year years ymd",
    "decompositions": "chol eig eigs lu qr svd svds",
    "delimited": "strread textread textscan",
    "distributions": "betacdf betainv betapdf betarnd binocdf binoinv binopdf binornd cdf chi2cdf "
    "chi2inv chi2pdf chi2rnd expcdf expinv exppdf exprnd fcdf finv fpdf frnd gamcdf gaminv gampdf "
    "gamrnd geocdf geoinv geopdf geornd hygecdf hygeinv hygepdf icdf logncdf logninv lognpdf "
    "lognrnd mvnpdf normcdf norminv normpdf pdf poisscdf poissinv poisspdf poissrnd randg random "
    "raylcdf raylinv raylpdf raylrnd tcdf tinv tpdf trnd unidcdf unidinv unidpdf unidrnd unifcdf "
    "unifinv unifpdf wblcdf wblinv wblpdf wblrnd",
    "elementwise": "abs acos acosd acosh acot acotd acoth acsc angle asec asin asind asinh atan "
    "atan2 atan2d atand atanh beta betainc betaln cart2pol cart2sph ceil clip complex conj cos "
    "cosd cosh cot cotd coth csc cscd csch deg2rad erf erfc erfcinv erfcx erfinv exp expm1 fix "
    "floor gamma gammainc gammaln hypot idivide imag isfinite isinf isnan log log10 log1p log2 "
    "logsig mod nextpow2 nthroot pol2cart pow2 psi rad2deg real rem round roundn sec secd sech "
    "sign sin sinc sind sinh sph2cart sqrt tan tand tanh tansig xor",
    "extremes": "bounds max min minmax nanmax nanmin range",
    "factors": "factoran manova1 nnmf pcares procrustes rotatefactors",
    "files": "fclose feof fgetl fgets fileread fopen fread frewind fseek ftell fwrite type",
    "filters": "fspecial imcrop imfilter imgaussfilt imresize imrotate medfilt2 padarray ssim "
    "stdfilt",
    "fitting": "fitdist makedist normfit paramci",
    "folders": "cd dir fileparts filesep fullfile isdir isfile isfolder mkdir pathsep pwd which",
    "fuzzy": "distfcm gaussmf initfcm stepfcm trapmf trimf",
    "genes": "geneentropyfilter genelowvalfilter generangefilter genevarfilter",
    "geometry": "boundary convhull convhulln deg2km delaunay distance dsearchn inpolygon km2deg "
    "matchpairs polyarea",
    "graphs": "addedge adjacency conncomp degree distances graph laplacian minspantree neighbors "
    "numedges numnodes rmedge shortestpath subgraph",
    "groups": "findgroups groupcounts groupsummary rowfun splitapply varfun",
    "hypotheses": "jbtest kstest kstest2 lillietest ranksum signrank ttest ttest2",
    "images": "dice entropy graythresh im2double im2single im2uint16 im2uint8 imabsdiff imadd "
    "imbinarize imcomplement imfinfo imhist immse immultiply imnoise imquantize imread imsplit "
    "imsubtract imwrite ind2rgb jaccard label2rgb mat2gray multithresh psnr rgb2ind",
    "importing": "delimitedTextImportOptions detectImportOptions preview readmatrix readtable "
    "readvars setvaropts setvartype spreadsheetImportOptions",
    "integers": "bitand bitget bitor bitshift bitxor combntns factor factorial gcd isprime lcm "
    "nchoosek perms primes",
    "interpolation": "griddata interp1 interp2 pchip spline",
    "joins": "innerjoin outerjoin unstack",
    "maps": "addOptional addParameter addParamValue addRequired containers.Map inputParser isKey "
    "keys parse remove values",
    "matfiles": "load save",
    "matrices": "allfinite allunique anynan gallery istril istriu numunique pagemtimes unwrap",
    "models": "fitlm",
    "morphology": "boundarymask bwareafilt bwareaopen histeq imadjust imclearborder imclose "
    "imdilate imerode imfill imopen imoverlay imsegkmeans labeloverlay strel stretchlim",
    "neural": "boxdist configure dist gridtop hextop init iris_dataset linkdist mandist negdist "
    "newsom selforgmap sim train",
    "outliers": "filloutliers isoutlier rmoutliers",
    "partitions": "bootstrp crossvalind cvpartition test training",
    "patterns": "regexp regexpi regexprep regexptranslate",
    "performance": "classperf perfcurve",
    "polynomials": "deconv poly polyder polyfit polyint polyval roots",
    "randomness": "rand randi randint randn randperm rands randsrc RandStream RandStream.create "
    "RandStream.getDefaultStream RandStream.getGlobalStream RandStream.setDefaultStream "
    "RandStream.setGlobalStream reset rng",
    "reading": "csvread dlmread importdata readcell readlines sheetnames xlsfinfo xlsread",
    "reductions": "all any cummax cummin cumprod cumsum diff mean mean2 meansqr median mode "
    "nanmean nanmedian nanstd nansum nanvar nnz prod rms std std2 sum sumabs sumsqr var vecnorm",
    "regions": "bwboundaries bwconncomp bwlabel bwperim label2idx regionprops",
    "regression": "plsregress regress",
    "scaling": "ind2vec mapstd normc normr postmnmx premnmx rescale tramnmx vec2ind",
    "scanning": "fscanf sscanf",
    "sets": "intersect ismember ismembertol setdiff setxor union unique uniquetol",
    "shapes": "circshift diag flip flipdim fliplr flipud height ind2sub ipermute iscolumn isempty "
    "ismatrix isrow isscalar isvector length ndims numel permute repelem repmat reshape rot90 "
    "shiftdim size squeeze sub2ind tril triu width",
    "signals": "butter dtw filtfilt findpeaks gausswin hamming hann hanning peak2peak",
    "smoothing": "detrend movmad movmax movmean movmedian movmin movprod movstd movsum movvar "
    "smooth smoothdata",
    "solvers": "fminbnd fminsearch fminunc fzero nlinfit optimoptions optimset",
    "sorting": "find issorted maxk mink nonzeros sort sortrows tiedrank topkrows",
    "sparse": "full issparse spalloc sparse spdiags speye spfun spones",
    "splitting": "extractAfter extractBefore extractBetween insertAfter insertBefore join split "
    "splitlines strjoin strsplit strtok",
    "statistics": "corr2 corrcov cov ecdf geomean harmmean iqr ksdensity kurtosis mad mae mape "
    "moment mse nancov partialcorr prctile quantile rmse skewness sse trimmean",
    "summaries": "summary",
    "system": "beep commandwindow cputime isdeployed ismac ispc isunix pause properties tic "
    "timeit toc verLessThan version workspace",
    "tables": "addvars array2table cell2table convertvars head movevars removevars renamevars "
    "rows2vars splitvars struct2table table table2array table2cell table2struct tail vartype",
    "text": "append blanks cellstr char convertCharsToStrings deblank erase genvarname isletter "
    "isspace isstrprop isvarname lower matlab.lang.makeUniqueStrings matlab.lang.makeValidName "
    "newline pad replace reverse str2mat strcat string strings strip strjust strlength strrep "
    "strtrim strvcat upper",
    "writing": "csvwrite dlmwrite writecell writelines writematrix writetable xlswrite",
}

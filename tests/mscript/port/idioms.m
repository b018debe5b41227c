% Short scripts in the ways that people write them. A blank line parts one from the next.

C=num2cell(1:5); C{1}=[C{1} C{3}]; C(3)=[]; n=cellfun(@numel,C); for i=1:numel(C), disp(C{i}), end

C=num2cell((1:5)'); while numel(C)>2, C{1}=[C{1};C{2}]; C(2)=[]; end, L=zeros(5,1); for i=1:2, L(C{i})=i; end

s=struct('m',num2cell(1:4)); s(1).m=[s(1).m s(2).m]; s(2)=[]; k=arrayfun(@(x)numel(x.m),s);

s.a=[]; for i=1:3, s.a(i,:)=rand(1,2); end, m=mean(s.a); s.a(2,:)=[];

s.a=0; for i=1:3, s.a(i)=rand; end, s.b=s.a'; t=s.a*s.b;

q=1; while ~isempty(q), p=q(1); q(1)=[]; if p<4, q=[q p+1 p+2]; end, end

q=[]; q(end+1)=3; q(end+1)=4; x=q(end); q(end)=[]; q(end)=[]; e=isempty(q);

X=rand(6,2); N=cell(6,1); for i=1:6, N{i}=find(sum((X-X(i,:)).^2,2)<0.1); end, a=unique(vertcat(N{:})); b=N{1}(1); c=length(N{2});

X=rand(6,2); N=cell(1,6); for i=1:6, N{i}=find(sum((X-X(i,:)).^2,2)<0.1)'; end, for j=N{1}, disp(j), end, u=[N{:}];

D=rand(5); D(logical(eye(5)))=inf; [m,i]=min(D(:)); [r,c]=ind2sub(size(D),i); D([r c],:)=[]; D(:,[r c])=[]; D(end+1,:)=1; D(:,end+1)=2;

D=rand(4); D(1:5:end)=0; [r,c]=find(D==max(max(D))); D(r,:)=min(D(r,:),D(c,:)); D(:,r)=D(r,:)';

D=rand(3); while numel(D)>1, D(1,:)=[]; D(:,1)=[]; end, x=D+1;

X=rand(5,2); idx=[1 1 1 1 2]'; for k=1:3, C(k,:)=mean(X(idx==k,:),1); end

X=rand(5,2); idx=[1 1 1 1 2]'; for k=1:2, G{k}=X(idx==k,:); n(k)=size(G{k},1); m(k,:)=sum(G{k},1); f=G{k}(1,2); end

X=rand(5,2); G=cell(1,2); for i=1:5, k=1+(i>4); G{k}=[G{k};X(i,:)]; end, a=size(G{2},1); b=G{2}(:,1); c=G{1}(:,1);

X=rand(5,2); G=cell(1,2); for i=1:5, k=1+(i>4); G{k}(end+1,:)=X(i,:); end, b=G{2}(:,1);

S=zeros(2,2,3); for k=1:3, S(:,:,k)=cov(rand(5,2)); end, d=det(S(:,:,2)); v=squeeze(S(1,1,:)); w=sum(S,3); p=permute(S,[3 1 2]); z=S(1,:,2);

X=rand(5,2); C=rand(3,2); D=squeeze(sum((X-permute(C,[3 2 1])).^2,2)); [~,l]=min(D,[],2);

names={'a','b','c'}; T=[1 2 1]; for k=1:2, fprintf('%d: %s\n',k,strjoin(names(T==k),', ')); fprintf('%s ',names{T==k}); fprintf('\n'); end

names=["a";"b";"c"]; T=[1 2 1]; for k=1:2, disp(names(T==k)'); disp("n="+sum(T==k)); end

s=''; for i=1:3, s=[s num2str(i) ',']; end, s(end)=[]; s(1)='x'; disp(s); t=s(end:-1:1); u=s(s~=',');

c='abc'; d=c-'a'+1; e=char(d+64); f=c==('b'); g=double(c); h=[c;c]; k=h(2,:); m=h(:,1)';

T=table((1:4)',rand(4,1),{'a';'b';'a';'b'},'VariableNames',{'id','x','g'}); T.x(2)=5; T(1,:)=[]; T.y=T.x*2; U=T(T.x>0.5,:); T.g{1}='z'; m=T{:,1:2}; T.id=[];

T=table(); for i=1:3, T=[T;table(i,rand,'VariableNames',{'k','v'})]; end, [~,b]=max(T.v); k=T.k(b); disp(T(b,:))

T=array2table(rand(4,2)); T.Properties.VariableNames={'a','b'}; T=sortrows(T,'b','descend'); for i=1:height(T), x=T.a(i); y=T{i,'b'}; z=T.(T.Properties.VariableNames{1}); end

T=table([1;2;1],rand(3,1)); G=groupsummary(T,'Var1','mean'); n=G.GroupCount(1); T.c=categorical(T.Var1); k=countcats(T.c); m=T.c=='1';

m=containers.Map('KeyType','double','ValueType','any'); m(1)=[1 2]; m(2)=3; m(1)=[m(1) m(2)]; remove(m,2); k=cell2mat(keys(m)); v=m(1); w=v(2);

s=struct(); f={'a','b'}; for i=1:2, s.(f{i})=rand(1,i); end, g=fieldnames(s); for i=1:2, disp(s.(g{i})(1)), end, s=rmfield(s,'a');

r=[]; for k=1:3, t.k=k; t.v=rand(1,2); r=[r t]; end, [~,o]=sort([r.k],'descend'); r=r(o); V=vertcat(r.v); b=r(1);

r=struct('k',{},'v',{}); for k=1:3, r(end+1)=struct('k',k,'v',rand); end, [~,i]=max([r.v]); b=r(i).k; T=struct2table(r);

r=struct('k',{},'v',{}); for k=1:3, r(k).k=k; r(k).v=rand; end, n=numel(r); f=fieldnames(r);

r=repmat(struct('p',[],'c',inf),3,1); for i=1:3, r(i).p=rand(2); r(i).c=rand; r(i).best.p=r(i).p; r(i).p(1)=0; end, g=r(2); g.best.p(2)=7;

x=uint8([10 200;30 250]); y=x+100; z=x*0.5; w=double(x)/255; m=mean(x(:)); d=x(1)-x(2); x(x>100)=255; k=sum(x(:));

I=uint8(255*rand(4,5,3)); X=double(reshape(I,[],3)); l=kmeans(X,2); L=reshape(l,4,5); J=I; J(repmat(L~=1,[1 1 3]))=0; R=I(:,:,1); R(L==1)=9; [h,w,~]=size(I); [a,b]=size(I);

x=rand(1,5); i=find(x>2); if isempty(i), i=0; end, y=i+1; j=find(x==max(x)); z=x(j)*[1 2]; fprintf('%d\n',j);

x=rand(5,1); v=false(5,1); v([1 2])=true; n=nnz(v); k=find(~v,1,'last'); l=zeros(size(v)); l(v)=1:2; l(~v)=-1; l=l'; t=l(v);

a=1; a(2,2)=3; b=5; b(3)=1; c=[]; c(2,:)=[1 2]; d=[]; d(:,2)=[1;2]; e=(1:2)'; e(4)=1; e(:,2)=7;

x=5; x=[x;x]; x=[x x]; x=x(:)'; x=sum(x); x=num2str(x); x={x};

for i=1:3, A=rand(i); s(i)=sum(A(:)); t{i}=sum(A); u(i)=trace(A); w=A(end,1); v=A(:,1)'*A(:,1); end

for k=1:3, C=rand(k,2); D=pdist2(rand(4,2),C); [m,l]=min(D,[],2); e(k)=sum(m); c=C(l,:); end

X=rand(9,2); for k=1:3, [l,C,s,D]=kmeans(X,k); w(k)=sum(s); c=C(1,:); d=D(:,1); n=accumarray(l,1); p=n(1); end

[~,~,g]=unique({'a','b','a'}); h=histc(g,1:2); M=full(sparse(1:3,g,1)); t=tabulate(g); p=t(:,3);

f=@(a,b)sqrt(sum((a-b).^2,2)); X=rand(4,2); d=f(X,X(1,:)); e=f(X(1,:),X(2,:)); g={@min,@max}; h=g{2}(X); k=feval(g{1},d);

x=rand(3); x(:,:,2)=rand(3); y=x(:,:); z=x(:,4); n=ndims(x); x(:,:,1)=[];

k=0; while 1, k=k+1; J(k)=1/k; if k>1 && abs(J(k)-J(k-1))<0.1, break; end, end, J=J(1:k-1); fprintf('%d %g\n',[1:k-1;J]);

X=rand(4,3); [V,D]=eig(cov(X)); [l,o]=sort(diag(D),'descend'); V=V(:,o); c=cumsum(l)/sum(l); k=find(c>0.5,1); F=X*V(:,1:k); s=F*l(1:k); r=sortrows([(1:4)' s],-2);

A=rand(3)>0.5; B=A*A; C=A|A'; n=sum(A); A(2,2)=5; D=A-C; E=xor(C,C'); x=true+true;

c=cell(2,3); c(1,:)={'a','b','c'}; c(2,:)=num2cell(rand(1,3)); c(3,:)={1,2,3}; m=cell2mat(c(2:3,:)); c=c'; c(:,1)=[]; d=[c;{7,8}];

c={}; for i=1:3, c(end+1,:)={i,rand,'x'}; end, T=cell2table(c); v=[c{:,2}]; w=c{2,3};

c={}; for i=1:3, c=[c,{rand(1,i)}]; end, c=[c 'ab']; e=cellfun('isempty',c); c(e)=[]; l=cellfun(@(x)x(1),c(1:3));

p=nchoosek(1:4,2); for r=p', d(r(1),r(2))=rand; end, d(4,4)=0; d=d+d'; y=squareform(d);

x=rand(1,4); [x,i]=sort(x); r(i)=1:4; x([1 2])=x([2 1]); x=circshift(x,1); x=[x(2:end) x(1)]; m=x(ones(2,1),:); n=x(:,[1 1]);

n=3; z=zeros(n,1); o=ones(size(z))'; e=eye(n); w=z+o; t=triu(w,1); v=t(t>0); k=kron(o,z); l=linspace(0,1,n)'; b=l(end:-1:2);

a.b.c=1; a.b.d(3)=2; a.e{2}='x'; a.f(2).g=5; h=a; h.b.c=7; h.b.d(1)=4; h.e{1}=1; h.f(1).g=2;

x=[]; m=max(x); s=sum(x); if isempty(m), m=-1; end, y=zeros(0,2); y=[y;1 2]; u=mean(y); z=y(:,1);

a=rand(3,1); a(a>2)=[]; b=a(a>2); c=mean(b); d=[b;1]; e=numel(b); g=b'*b;

v=1:5; v=v/2; v(2)=[]; i=int32(3); w=v(i); k=idivide(i,int32(2)); j=i/2; for t=int32(1):i, u(t)=t; end

t=tic; x=rand; fprintf('%5s|%-6.2f|%e|%g|%d\n','a',x,x,x,x); s=sprintf('%d,',1:3); n=num2str(x,3); m=mat2str([x 1],4); disp(['x=' num2str([1 2 3])]);

X=rand(5,2); idx=[1 1 1 1 2]'; for k=1:2, G{k}=X(idx==k,:); end, b=G{2}(:,1); m=mean(G{2}); s=sum(G{2},1); n=size(G{2}); d=G{2}-[1 2]; Y=[G{1};G{2}]; Z=vertcat(G{:}); l=length(G{2}); t=G{2}';

X=rand(5,2); idx=[1 1 1 1 2]'; for k=1:2, G(k).p=X(idx==k,:); end, b=G(2).p(:,1); m=mean(G(2).p); c=G(2).p(2); plot(G(2).p(:,1),G(2).p(:,2),'o')

X=rand(5,2); idx=[1 1 1 1 2]'; s.a=X(idx==1,:); s.b=X(idx==2,:); b=s.b(:,1); m=mean(s.b); d=pdist2(s.a,s.b);

X=rand(5,2); idx=[1 1 1 1 2]'; G={X(idx==1,:),X(idx==2,:)}; b=G{2}(:,1); s=struct('p',X(idx==2,:)); c=s.p(1,2);

X=rand(5,2); idx=[1 1 1 1 2]'; G=arrayfun(@(k)X(idx==k,:),1:2,'UniformOutput',false); b=G{2}(:,1); n=cellfun(@(g)size(g,1),G); m=cellfun(@(g)g(1,2),G);

X=rand(5,2); idx=[1 1 1 1 2]'; for k=1:2, G{k}=find(idx==k); end, a=X(G{2},:); b=a(:,1); fprintf('%d %.2f\n',G{2},G{2}); c=G{2}(1); d=G{2}*2; if G{2}==5, e=1; end, for i=1:G{2}, f=i; end

X=rand(5,2); idx=[1 1 1 1 2]'; A=X(idx==2,:); m=mean(A); s=std(A); x=max(A); [r,c]=size(A); d=A-m; q=sort(A); u=cumsum(A); w=A(2); n=norm(A); l=length(A); v=cov(A); g=diff(A);

X=rand(5,2); idx=[1 1 1 1 2]'; for k=1:2, A=X(idx==k,:); m{k}=mean(A); s{k}=sum(A); x{k}=max(A); l(k)=length(A); plot(A(:,1),A(:,2),'.'); hold on; end

X=rand(5,2); idx=[1 1 1 1 3]'; for k=1:3, A=X(idx==k,:); if isempty(A), C(k,:)=X(randi(5),:); else, C(k,:)=mean(A,1); end, e(k)=sum(sum((A-C(k,:)).^2)); fprintf('%d ',find(idx==k)); disp(find(idx==k)'), end

X=rand(4,2); G=num2cell(X,2); G{1}=[G{1};G{2}]; G(2)=[]; for i=1:3, for j=1:3, D(i,j)=min(min(pdist2(G{i},G{j}))); end, end, b=G{3}(:,1); c=G{1}(:,2);

X=rand(4,2); G=mat2cell(X,[3 1],2); for i=1:2, m(i,:)=mean(G{i},1); x=G{i}(:,1); end

X=rand(4,2); for i=1:4, G{i}=X(i,:); end, G{1}=[G{1};G{4}]; G{4}=[]; for i=1:4, n(i)=size(G{i},1); if n(i), m=G{i}(1,:); end, end

X=rand(4,2); [C,G]=f(X); b=G{2}(:,1); c=C(:,1);
function [C,G]=f(X)
l=[1 1 1 2]; for k=1:2, G{k}=X(l==k,:); C(k,:)=g(G{k}); end
end
function m=g(A)
m=sum(A,1)/size(A,1);
end

for n=1:3, v=rand(n,1); w=randi(5,1,n); p=randperm(n); z=zeros(n); s(n)=v(end)+w(1)+p(1)+z(1); q=randn(n,2); o=randperm(5,n); t=o(1); end

X=rand(9,1); [l,C]=kmeans(X,2); [C,o]=sort(C); d=abs(X-C'); Z=linkage(X); T=cluster(Z,'maxclust',2); m=C(l); [l1,C1,s1]=kmeans(X,1); y=C1(1)+s1; u=X-C1;

X=rand(2,3); Y=pdist(X); Z=linkage(Y); h=Z(end,3); S=squareform(Y); y=Y(1); T=cluster(Z,'maxclust',2);

X=rand(20,2); for k=1:2, g=fitgmdist(X,k,'RegularizationValue',.1); P=posterior(g,X); p=P(:,1); w=g.ComponentProportion(1); S=g.Sigma(:,:,1); m=g.mu(1,:); G{k}=g; end, b=G{2}.BIC;

X=rand(5,2); for k=1:3, D{k}=pdist2(X,rand(k,2)); end, for k=1:3, m(:,k)=min(D{k},[],2); n(k)=size(D{k},1); end

X=rand(5,2); for k=1:3, [l,C,s,D]=kmeans(X,k); R(k).C=C; R(k).s=s; R(k).D=D; end, a=R(1).C(:,1); b=R(1).s+1; fprintf('%.2f\n',R(1).s); c=R(1).D(2,1); for k=1:3, d=R(k).D(2,1); e=R(k).C(1,2); end

X=rand(5,2); for k=1:3, [L{k},C{k},S{k}]=kmeans(X,k); end, a=C{1}(:,1); fprintf('%.2f\n',S{1}); w=cellfun(@sum,S);

X=rand(5,2); G=cell(3,1); for i=1:5, k=1+(i>4); G{k}=[G{k};X(i,:)]; end, for k=1:3, n(k)=size(G{k},1); if ~isempty(G{k}), m(k,:)=mean(G{k},1); end, for j=1:size(G{k},1), x=G{k}(j,2); end, end

G=cell(1,3); for i=1:5, k=1+(i>4); G{k}=[G{k} i]; end, for k=1:3, n(k)=length(G{k}); disp(G{k}); s=num2str(G{k}); for j=G{k}, x=j; end, end, z=G{2}+1; y=G{2}(1);

G=cell(1,3); for i=1:5, k=1+(i>4); G{k}(end+1)=i; end, v=rand(1,5); z=v(G{2}); y=v(G{1}); fprintf('%d\n',G{2}); w=G{2}(end); G{2}(1)=[]; G{1}(G{1}==2)=[];

c1=[]; c2=[]; X=rand(5,2); for i=1:5, if i<5, c1=[c1;X(i,:)]; else, c2=[c2;X(i,:)]; end, end, a=c2(:,1); m=mean(c2); n=mean(c1); plot(c2(:,1),c2(:,2),'r*'); [r,c]=size(c2);

X=rand(5,2); A=[]; for i=1:3, A=[A X(:,1)*i]; end, B=[]; for i=1:1, B=[B X(:,1)]; end, m=mean(B); C=[]; for i=1:2, C=cat(3,C,X); end, E=[]; for i=1:2, E=vertcat(E,X); end

X=rand(5,2); D=zeros(5); for i=1:5, for j=i+1:5, D(i,j)=norm(X(i,:)-X(j,:)); end, end, while size(D,1)>1, E=D+tril(inf(size(D))); [m,i]=min(E); [~,j]=min(m); i=i(j); D(j,:)=[]; D(:,j)=[]; n=length(D); end

M=rand(3,4); while size(M,1)>0, r=M(1,:); s=sum(M); M(1,:)=[]; k=size(M); end

s=struct('c',{}); for k=1:2, s(k).c=[]; end, X=rand(3,2); for i=1:3, k=1+(i>2); s(k).c=[s(k).c;X(i,:)]; end, a=s(2).c(:,2); for k=1:2, m(k,:)=mean(s(k).c,1); end

X=rand(6,2); i=find(X(:,1)==max(X(:,1))); p=X(i,:); d=sum((X-repmat(p,6,1)).^2,2); C(1,:)=X(i,:); s=['row ' num2str(i)]; l=zeros(6,1); l(i)=1; switch i, case 1, a=1; otherwise, a=2; end

X=rand(6,2); i=find(X(:,1)==max(X(:,1))); c=cell(1,6); c{i}=1; t=c{i}; n={'a','b','c','d','e','f'}; disp(n{i}); for j=1:i, z=j; end, o=zeros(i,1); if i>0 && i<9, k=i; end

D=rand(4); D=D+D'; D(1:5:end)=inf; [r,c]=find(D==min(D(:))); r=r(1); c=c(1); m=[r c]; Z(1,:)=[r c D(r,c)];

D=rand(4); [r,c]=find(D==min(D(:))); m=[r c]; Z(1,:)=[r,c,D(r,c)]; D(r,:)=[]; D(:,c)=[]; k=min(r,c); v=1:4; v(r)=v(c); fprintf('%d-%d\n',r,c);

a=setdiff(1:3,[1 2]); b=setdiff(1:3,1:3); c=[a b]; d=union(a,b); e=intersect(c,3); x=rand(1,3); y=x(a)+x(e); f=ismember(a,c); if f, g=1; end

l=[1 1 1]'; u=unique(l); k=length(u); for i=1:k, n(i)=sum(l==u(i)); end, h=hist(l,1:2); a=accumarray(l,1); p=a/3; e=-sum(p.*log2(p));

X=rand(5,3); keep=[true false false]; Y=X(:,keep); m=mean(Y); Z=zscore(Y); d=pdist(Y); s=size(Y,2); w=Y(2,1); v=Y'*Y; X(:,~keep)=[]; q=X(:,1); t=sum(X,2);

X=rand(5,3); for k=1:3, Y=X(:,1:k); m{k}=mean(Y); s(:,k)=sum(Y,2); c=cov(Y); e(k)=det(c); [l,C]=kmeans(Y,2); r=C(1,:); end

X=rand(5,3); for k=1:3, Y=X(1:k,:); m{k}=mean(Y); s(k,:)=sum(Y,1); [a,b]=max(Y,[],1); d=std(Y,0,1); end

X=rand(5,3); k=1; Y=X(:,1:k); a=Y(:,end); Z=X(1:k,:); b=Z(end,:); c=mean(Z); W=zeros(k,3); W(1,:)=1; d=W*X'; U=rand(k,5); U=U./sum(U); V=rand(k); e=V(1,1);

n=1; x=zeros(n,1); x(1)=2; y=ones(n,n); z=x*y; for i=1:n, w(i,:)=[1 2]; end, m=w(:,2); s=sum(w); r=repmat(3,n,1); l=linspace(0,1,n); t=1:n; u=t(end);

x=f(1); y=f([1 2 3]); z=f([1;2]); w=f(rand(2)); e=f([]);
function y=f(x)
y=sum(x.^2)+numel(x);
end

a=f(rand(4,2),rand(1,2)); b=f(rand(1,2),rand(3,2)); c=f(rand(1,2),rand(1,2)); d=a(2)+b(2)+c;
function D=f(A,B)
D=zeros(size(A,1),size(B,1)); for i=1:size(A,1), for j=1:size(B,1), D(i,j)=norm(A(i,:)-B(j,:)); end, end
end

a=f(rand(4,2),rand(1,2)); b=f(rand(1,2),rand(3,2)); c=f(rand(1,2),rand(1,2)); [m,i]=min(b); [n,j]=min(a); fprintf('%.2f\n',c);
function D=f(A,B)
D=sqrt(abs(sum(A.^2,2)+sum(B.^2,2)'-2*A*B'));
end

t=f(1:5); disp(t.left.left.v);
function t=f(v)
t.v=v; if numel(v)>1, h=floor(numel(v)/2); t.left=f(v(1:h)); t.right=f(v(h+1:end)); else, t.left=[]; t.right=[]; end
end

y=q(rand(1,7));
function v=q(v)
if numel(v)>1, p=v(1); r=v(2:end); v=[q(r(r<p)) p q(r(r>=p))]; end
end

o.k=2; o=f(o); p=f(struct());
function o=f(o)
if ~isfield(o,'k'), o.k=3; end, o.w=ones(1,o.k); o.w(1)=0.5;
end

a=f(1,'K',3); b=f(2);
function y=f(x,varargin)
k=1; for i=1:2:length(varargin), switch lower(varargin{i}), case 'k', k=varargin{i+1}; end, end, y=x*k;
end

[a,b]=f(2); c=f(3); f(1);
function [a,b]=f(x)
a=x; if nargout>1, b=2*x; end, if nargout==0, disp(a), end
end

a=f(2);
function [a,b]=f(x)
a=x; if x>5, b=1; end
end

best=[]; bs=inf; for r=1:3, C=rand(2,2); s=sum(C(:)); if s<bs, bs=s; best=C; end, C(1)=9; end, old=0; new=rand(2); while ~isequal(old,new), old=new; end, d=norm(old-new);

old=[]; l=[1;2]; n=0; while ~isequal(old,l), old=l; n=n+1; end, prev=zeros(2,1); if all(prev==l), a=1; elseif any(prev~=l), a=2; end, if prev~=l, b=1; end, while prev<l, prev=prev+1; end

x=-8; y=x^(1/3); z=sqrt(x); w=abs(z); a=0/0; b=max(a,1); c=min([a 2]); d=1e308*10; e=mod(-1,3); f=rem(-1,3); g=5/0; h=fix(-2.5); k=0^0; m=round(-0.5); p=exp(1000); q=floor(g);

v=[]; for i=1:3, v=[v,2^i]; end, w=v.^-1; u=2.^-v; k=v(1)/v(2); j=v(2)/v(1); x=rand(1,5); y=x(j); z=x(end/5); t=zeros(1,4/2); f=factorial(20); p=3^40;

c={'b','a','c'}; [s,i]=sort(c); t=strcmp(c,'a'); k=find(t); c(t)={'z'}; c{end+1}='q'; u=upper(c); j=ismember('z',c); l=strcat(c,'_',num2str(1)); disp(c(1)); c=c'; d=[c c]; x=char(c);

s=strings(1,3); for i=1:3, s(i)="k"+i; end, s(end+1)="z"; t=join(s,","); n=strlength(s); u=s(2); disp(u); fprintf('%s\n',s); b=s=="z"; w=[s "y"]; v=char(s(1)); q=sprintf("%d",3)+"a";

l=cell(1,2); for k=1:2, plot(rand(3,1)); hold on; l{k}=sprintf('c%d',k); end, legend(l); legend([l {'x'}]); title({'a','b'}); text(1,0.5,num2str(3)); xticks(1:3); xticklabels(l);

X=rand(6,2); l=[1 1 1 2 2 3]'; col='rgb'; mk={'o','s','^'}; for k=1:3, plot(X(l==k,1),X(l==k,2),[col(k) mk{k}]); hold on; scatter(X(l==k,1),X(l==k,2),30,col(k),'filled'); text(mean(X(l==k,1)),mean(X(l==k,2)),num2str(k)); end

X=rand(3,3); c=hsv(3); scatter(X(:,1),X(:,2),50,c); figure; scatter(X(:,1),X(:,2),50,[1;2;3]); figure; scatter3(X(:,1),X(:,2),X(:,3),9,(1:3)'); figure; plot(X'); figure; plot(X(1,:),X,'o'); line([0 1],[0 1]);

T=table({'a';'b';'c'},[1;2;3],'VariableNames',{'n','v'}); r=T(T.v>2,:); x=r.v; y=r.n{1}; z=r.v*2; fprintf('%d\n',r.v); e=T(T.v>9,:); h=height(e); m=mean(e.v); for k=1:3, s=T(T.v>=k,:); q(k)=mean(s.v); p=s.n(1); end

T=table([1;2;3],[4;5;6]); T{2,1}=9; T.Var2(T.Var1>5)=0; T(end+1,:)={7,8}; U=T; U.Var1(1)=0; T.z=zeros(4,1); T.z(2)=1; T.s=repmat("a",4,1); T.s(2)="b"; W=T(:,{'Var1','z'}); A=table2array(W(1,:));

load fisheriris; g=grp2idx(species); s=species(g==1); n=species{1}; c=categorical(species); k=categories(c); m=meas(c=='setosa',:); t=strcmp(species,k{2}); u=double(c); d=c(1); disp(d)

I=rand(4,4); B=I>0.5; I(B)=1; J=zeros(4,4,3); J(:,:,1)=B; J(2,2,:)=[1 2 3]; p=squeeze(J(2,2,:))'; q=reshape(J(1,1,:),1,3); K=J.*B; L=uint8(J*255); L(:,:,2)=L(:,:,1)/2; m=mean(J,3); r=J(:,:,[3 2 1]); w=I(2:3,2:3); z=sum(w(:));

A=magic(4); A(:,[1 2])=A(:,[2 1]); A(A(:,1)>5,:)=0; A(end,:)=[]; A(2,:)=A(2,:)/3; B=A(:,end:-1:1); B(1)=7; A(:,:)=1; C=A; C(:)=1:12; D=C([true false true],[1 4]); E=C(:,logical([1 0 0 1])); F=C(logical([1 0 0]),2);

x=1:5; y=x; y(2)=0.5; z=x'; z(1)=NaN; m=x>2; m(1)=5; l=ones(1,3); l(2)=inf; k=zeros(1,2); k(1)=true; r=randperm(4); r(1)=r(1)/2; [~,o]=sort(r); o(1)=1.5; f=find(m); f(1)=NaN; s=size(x); s(1)=0.5;

for i=1:3, for j=1:i-1, a(i,j)=i; end, end, j2=j; for k=3:1, b=k; end, for i=1:3, i=i*2; c(i)=1; end, v=[4 5]; for e=v, v(2)=9; d=e; end, n=2; for t=1:n, n=5; end

fid=fopen('o.txt','w'); fprintf(fid,'%d %f\n',[1:2;rand(1,2)]); fclose(fid); A=load('o.txt'); dlmwrite('p.txt',A(1,:)); B=dlmread('p.txt'); c=B(1,2); xlswrite('q.xlsx',A); [n,t,r]=xlsread('q.xlsx'); x=r{1,2}; save r.mat A; S=load('r.mat'); y=S.A(:,1);

X=rand(7,3); R=corrcoef(X); d=1-abs(R); d=tril(d); d=nonzeros(d)'; z=linkage(d,'complete'); for k=2:3, T=cluster(z,'maxclust',k); for i=1:k, m=find(T==i); m=reshape(m,1,length(m)); fprintf('%d: %s\n',i,int2str(m)); s=X(:,m); a=mean(s,2); end, end

x=rand(6,3); p=x./sum(x); p(1)=0; e=-nansum(p.*log(p))/log(6); w=(1-e)/sum(1-e); z=x./repmat(sum(x.*x).^0.5,6,1); D=sum([(z-repmat(max(z),6,1)).^2].*repmat(w,6,1),2).^0.5; [s,i]=sort(D,'descend'); disp([i s]); r=min(min(abs(x-x(:,1))));

R=rand(4); R=(R+R')/2; for t=1:2, for i=1:4, for j=1:4, S(i,j)=max(min([R(i,:);R(:,j)'])); end, end, if S==R, break, else, R=S; end, end, u=unique(R)'; for l=u(1:2), B=R>=l; [~,~,g]=unique(B,'rows'); end

raw={'name','a','b';'x',1,'NA';'y',NaN,3;'z','2.5',4}; X=zeros(3,2);
for i=2:4, for j=2:3, v=raw{i,j}; if ischar(v), v=str2double(v); end, X(i-1,j-1)=v; end, end, disp(X)

raw={'x',1,'NA';'y',[],3}; for i=1:numel(raw), if isempty(raw{i}) || ~isnumeric(raw{i}), raw{i}=0; end, end, X=cell2mat(raw)

raw={'x',1;'y',2.5}; for i=1:2, for j=1:2, if isnumeric(raw{i,j}), fprintf('%g\t',raw{i,j}); else, fprintf('%s\t',raw{i,j}); end, end, fprintf('\n'); end

opts={'k',3,'dist','cityblock','w',[1 2]}; for i=1:2:6, val=opts{i+1}; switch opts{i}, case 'k', k=val; case 'dist', d=val; case 'w', w=val; end, end
rng(1); idx=kmeans(rand(10,2).*w,k,'Distance',d); n=w*w';

s.k=3; s.name='ward'; s.w=[1 2 3]; f=fieldnames(s); for i=1:3, v=s.(f{i}); if isnumeric(v), v=mat2str(v); end, fprintf('%s: %s\n',f{i},v); end

ms={'euclidean','cityblock',@(a,B) max(abs(B-a),[],2)}; X=rand(6,2); for i=1:3, D=pdist(X,ms{i}); c(i)=cophenet(linkage(D),D); end

starts={'plus','sample',[0 0;1 1]}; X=rand(20,2); for i=1:3, [idx,C,s]=kmeans(X,2,'Start',starts{i}); t(i)=sum(s); end

a=show(3); b=show('abc'); c=show([1 2 3]); d=show({1,2});
function s=show(x)
if ischar(x), s=x; elseif iscell(x), s=sprintf('%d cells',numel(x)); else, s=num2str(x); end
end

m=containers.Map({'a','b'},{[1 2 3],[4 5]}); ks=keys(m); for i=1:m.Count, v=m(ks{i}); v(end+1)=0; m(ks{i})=v; disp(mean(v)); end, q=values(m); z=q{1}*q{1}';

g=containers.Map('KeyType','double','ValueType','any'); T=[1 2 1 3 1]; for i=1:5, if ~g.isKey(T(i)), g(T(i))=[]; end, g(T(i))=[g(T(i)) i]; end
for k=cell2mat(keys(g)), fprintf('%d: %s\n',k,num2str(g(k))); end

names={'a','b','c'}; m=containers.Map(names,1:3); X=rand(3); r=X(m('b'),:); D=X(m('a'),m('c')); for n=names, disp(m(n{1})); end

m=containers.Map(); m("a")=1; k="a"; m(k)=m(k)*2; disp(m(k)); m=bump(m); disp(m('a'));
function m=bump(m)
m('a')=m('a')+1;
end

X=[1 2;0 4;3 0]; P=X./sum(X); E=-sum(P.*log(P),'omitnan')/log(3); w=(1-E)/sum(1-E); for i=1:3, for j=1:2, if P(i,j)==0, L(i,j)=0; else, L(i,j)=log(P(i,j)); end, end, end

r=cell(3,2); for k=1:3, r(k,:)={sprintf('c%d',k),k*1.5}; end, r=[{'name','v'};r]; for i=1:4, x=r{i,2}; if ~ischar(x), x=num2str(x); end, disp([r{i,1} ':' x]); end

best=[]; for k=1:3, r.k=k; r.s=rand; if isempty(best) || r.s>best.s, best=r; end, end, disp(best.k)

lab=''; for k=1:3, if k==2, lab=k; else, lab='x'; end, disp(lab); end, y=lab;

T=table({'a';'b'},[1;2],[true;false],["p";"q"]); for j=1:width(T), col=T{:,j}; if isnumeric(col), disp(mean(col)); else, disp(class(col)); end, end

T=table({'a';'b';'a'},[1;2;3],'VariableNames',{'g','x'}); X=[]; for j=1:2, col=T.(j); if iscell(col), col=grp2idx(col); end, X=[X col]; end

c={1,'a',[1 2]}; n=cellfun(@(x) isnumeric(x)&&isscalar(x),c); d=cellfun(@(x) num2str(x),c,'UniformOutput',false); s=strjoin(d,',');

x=pick(1); y=pick(2); z=pick(3); q=z*z';
function o=pick(k)
switch k, case 1, o='one'; case 2, o=2; otherwise, o=[1 2 3]; end
end

c={uint8([1 2]),[0.5 1],true}; for k=1:3, v=double(c{k}); disp(sum(v)); end

raw={'a',1,2;'b','-',4}; bad=cellfun(@ischar,raw(:,2:3)); num=raw(:,2:3); num(bad)={NaN}; X=cell2mat(num); for i=1:2, if strcmp(raw{i,2},'-'), disp(i), end, end

raw={1,'x',2}; t=0; for k=1:3, if isequal(raw{k},'x'), continue, end, t=t+raw{k}; end, for k=1:3, if raw{k}==1, disp(k), end, end

best=[]; for k=1:3, r.k=k; r.s=rand; r.v=[1 2]; if isempty(best) || r.s>best.s, best=r; end, end, disp(best.k)

best=[]; for k=1:3, r=struct('k',k,'v',[1 2]); disp(isstruct(best)); disp(numel(best)); disp(best); best=r; end

rng(1); X=[randn(30,2);randn(30,2)+4]; best=[]; for k=1:3, g=fitgmdist(X,k,'RegularizationValue',0.1); if isempty(best)||g.BIC<best.BIC, best=g; end, end, idx=cluster(best,X);

R=[]; for k=1:3, row=table(k,k/2,{'a'},'VariableNames',{'k','h','s'}); if isempty(R), R=row; else, R=[R;row]; end, end, disp(R)

R=table(); for k=1:3, R=[R; table(k,rand)]; end, disp(height(R)); Q=[]; for k=1:2, Q=[Q; R(k,:)]; end

S=[]; for k=1:3, s.k=k; s.v=rand(1,2); S=[S s]; end, disp(numel(S)); z=[S.k];

S=[]; for k=1:3, s.k=k; if isempty(S), S=s; else, S(end+1)=s; end, end, z=[S.k];

f=[]; for k=1:2, if isempty(f), f=@(x) x+k; end, y(k)=f(1); end

name=[]; for k=1:3, if isempty(name), name='a'; else, name=[name ',' num2str(k)]; end, end, disp(name)

c=[]; for k=1:3, if isempty(c), c={k}; else, c{end+1}=k; end, end

a=findit(1); b=findit(5); disp(isempty(a)); if ~isempty(b), disp(b.x), end
function r=findit(k)
r=[]; if k>2, r.x=k; end
end

res=cell(1,3); for k=2:3, res{k}=struct('k',k); end, for k=1:3, if isempty(res{k}), continue, end, r=res{k}; disp(r.k); end

res=cell(1,3); for k=2:3, res{k}=struct('k',k); end, for k=1:3, r=res{k}; if ~isempty(r), disp(r.k); end, end

o.best=[]; for k=1:2, if isempty(o.best), o.best=struct('k',k); end, end, disp(o.best.k)

T=table({'a';'b';'a'},[1;2;3],'VariableNames',{'g','x'}); X=[]; for j=1:2, col=T.(j); if iscell(col), col=grp2idx(col); end, X=[X col]; end

T=array2table(rand(4,3)); for j=1:3, m(j)=mean(T.(j)); T.(j)=T.(j)-m(j); T.(j)(1)=0; end, a=T.(2)(3); T.(4)=(1:4)'; disp(T)

T=table([1;NaN;3],{'a';'';'c'}); v=T.Properties.VariableNames; for j=1:2, x=T.(v{j}); if isnumeric(x), x(isnan(x))=mean(x,'omitnan'); else, x(cellfun(@isempty,x))={'?'}; end, T.(v{j})=x; end, disp(T)

T=table([1;2;3],categorical({'a';'b';'a'}),["x";"y";"z"]); X=zeros(3); for j=1:3, x=T{:,j}; if iscategorical(x), X(:,j)=double(x); elseif isstring(x), [~,~,X(:,j)]=unique(x); else, X(:,j)=x; end, end

a=f(1); b=f(1,struct('k',3)); c=f(1,[]);
function y=f(x,opt)
if nargin<2||isempty(opt), opt=struct('k',2); end
y=x*opt.k;
end

a=f(1,[]); b=f(1,'b'); c=f(2,'');
function y=f(x,m)
if isempty(m), m='a'; end
switch m, case 'a', y=x; otherwise, y=-x; end
end

for k=1:3, y(k)=g(k); end
function y=g(k)
persistent s
if isempty(s), s.n=0; end
s.n=s.n+k; y=s.n;
end

node.id=1; node.left=[]; node.right=[]; a=node; b=node; b.id=2; t=node; t.id=3; t.left=a; t.right=b; n=count(t); walk(t);
function n=count(t)
if isempty(t), n=0; else, n=1+count(t.left)+count(t.right); end
end
function walk(t)
if isempty(t.left), disp(t.id); else, walk(t.left); walk(t.right); end
end

best=struct([]); for k=1:2, if isempty(best), best=struct('k',k); end, end, disp(best.k)

best=struct(); for k=1:2, if ~isfield(best,'k'), best.k=k; end, end, disp(isempty(best)); disp(isempty(fieldnames(best)))

lab=[]; for k=1:3, lab=[lab; "c"+k]; end, disp(lab); g=[]; for k=1:2, g=[g; categorical({'a'})]; end, c=[]; for k=1:2, c=[c; {'a',k}]; end

e=[]; for k=1:2, if isempty(e), e=evalclusters(rand(20,2),'kmeans','silhouette','KList',2:3); end, end, k=e.OptimalK;

prev=[]; for k=1:3, cur=rand(3,1)>0.5; if ~isempty(prev)&&isequal(prev,cur), break, end, prev=cur; end, m=[]; if isempty(m), m=containers.Map(); end, m('a')=1;

X=rand(10,2); cl=num2cell(1:10); while numel(cl)>3, n=numel(cl); D=inf(n); for i=1:n, for j=i+1:n, D(i,j)=min(min(pdist2(X(cl{i},:),X(cl{j},:)))); end, end, [~,p]=min(D(:)); [a,b]=ind2sub([n n],p); cl{a}=[cl{a} cl{b}]; cl(b)=[]; end, celldisp(cl)

for i=1:5, C(i).m=i; C(i).c=rand(1,2); end, old=C; C(1).m=[C(1).m C(2).m]; C(1).c(1)=0; C(2)=[]; n=arrayfun(@(s) numel(s.m),C); z=vertcat(C.c); w=old(1).c;

p.x=rand(1,2); p.f=1; pop=repmat(p,4,1); for i=1:4, pop(i).x=rand(1,2); pop(i).f=sum(pop(i).x); pop(i).best.x=pop(i).x; pop(i).best.f=pop(i).f; end, g=pop(1).best; for i=1:4, pop(i).x(1)=0; if pop(i).best.f<g.f, g=pop(i).best; end, end, [~,o]=sort([pop.f]); pop=pop(o); pop=[pop;pop(1:2)]; pop(5).f=9; a=pop(1).f;

e.x=[]; e.f=[]; pop=repmat(e,3,1); best.f=inf; for i=1:3, pop(i).x=rand(2,2); pop(i).f=norm(pop(i).x); if pop(i).f<best.f, best=pop(i); end, pop(i).x(1,1)=0; end, kids=repmat(e,2,2); for k=1:2, [kids(k,1).x,kids(k,2).x]=deal(pop(1).x,pop(2).x); end, kids=kids(:); pop=[pop;kids];

h={}; C=rand(2); for t=1:3, h{end+1}=C; C(1,:)=C(1,:)/2; end, d=h{1}-h{3}; s.h=h; h{1}(1)=0; q=s.h{1};

a.v=1:3; b=a; c=[a b]; c(1).v(2)=9; d={a,b}; d{1}.v(1)=7; disp(a.v); disp(b.v); e=c(2); e.v(3)=0; disp(c(2).v)

T=table((1:3)',rand(3,1),'VariableNames',{'id','x'}); U=T; U.x(2)=0; v=T.x; v(1)=5; W=T(:,:); W{1,2}=3; r=T(1,:); r.x=7; disp(T); M=T{:,:}; M(1)=4; A=table2array(T); A(2)=9; disp(T)

X=rand(4,2); T=array2table(X); X(1)=0; disp(T); y=rand(4,1); T.y=y; y(1)=0; disp(T); T.y(2)=1; disp(y)

q=[1]; seen=false(1,5); A=rand(5)>0.5; while ~isempty(q), p=q(1); q(1)=[]; if seen(p), continue, end, seen(p)=true; q=[q find(A(p,:)&~seen)]; end, disp(seen)

st={}; st{end+1}=[1 5]; while ~isempty(st), r=st{end}; st(end)=[]; if r(2)-r(1)>0, m=floor(mean(r)); st{end+1}=[r(1) m]; st{end+1}=[m+1 r(2)]; else, disp(r(1)); end, end

global G; G=[]; add(1); add(2); disp(G); k=G; add(3); disp(k)
function add(x)
global G; G(end+1)=x;
end

global P; P.a=1; Q=P; setp(); disp(Q.a); disp(P.a)
function setp()
global P; P.a=2;
end

X=rand(3); Y=same(X); Y(1)=0; Z=X; Z=zero(Z); c={X}; d=first(c); d(2)=0; s.X=X; t=getx(s); t(3)=0; disp(X); disp(c{1}); disp(s.X)
function y=same(x), y=x; end
function x=zero(x), x(1,:)=0; end
function y=first(c), y=c{1}; end
function y=getx(s), y=s.X; end

x=rand(1,4); y=x(:); y(1)=0; z=reshape(x,2,2); z(2)=0; w=squeeze(x); w(3)=0; f=fliplr(x); f(1)=0; g=double(x); g(2)=0; h=real(x); h(1)=1; u=x.'; u(2)=1; d=diag(rand(3)); d(1)=0; p=+x; p(1)=3; k=[x]; k(2)=3; disp(x)

C=rand(3,2); for t=1:3, old=C; for k=1:3, C(k,:)=C(k,:)/2; end, if isequal(old,C), break, end, d(t)=norm(old-C); end, [old,new]=deal(C); new(1)=0; [a,b]=deal(C,C); a(1)=1;

r=struct(); for m={'single','ward'}, Z=linkage(rand(5,2),m{1}); r.(m{1}).Z=Z; r.(m{1}).T=cluster(Z,'maxclust',2); Z(1)=0; end, s=r; s.ward.T(1)=9; disp(r.ward.T')

T=table({'a';'b'},[1;2],'VariableNames',{'n','v'}); S=table2struct(T); S(1).v=5; for i=1:2, fprintf('%s %d\n',S(i).n,S(i).v); end, n=T.n; n{1}='z'; disp(T); T.Properties.VariableNames{2}='w'; T.Properties.RowNames=T.n; x=T{'a','w'};

L=zeros(5,1); L(rand(5,1)>0.5)=1; idx=kmeans(rand(5,2),2); j=idx; j(j==1)=0.5; j(1)=NaN; idx(2)=idx(2)/4; m=idx>1; m(1)=5; T=cluster(linkage(rand(5,2)),'maxclust',2); T(1)=-1.5;

g=fitgmdist(rand(30,2),2,'RegularizationValue',0.1); mu=g.mu; mu(1)=0; S=g.Sigma; S(:,:,1)=0; p=g.ComponentProportion; p(1)=0; disp(g.mu); disp(g.ComponentProportion)

s='hello'; t=s; t(1)='J'; t(end+1)='!'; t(t=='l')=[]; u=["a" "b"]; v=u; v(1)="longer text"; v(end+1)="c"; disp(u); disp(v); w=char('ab','cde'); w(1,1)='X'; disp(w)

D=squareform(pdist(rand(5,2))); d=diag(D); D(1,1)=4; disp(d'); d2=diag(cov(rand(5,3))); d2(d2<0.1)=0.1; [V,E]=eig(D); l=diag(E); l(l<0)=0; l=l/sum(l);

e=evalclusters(rand(20,2),'kmeans','CalinskiHarabasz','KList',1:3); v=e.CriterionValues; v(isnan(v))=0; y=e.OptimalY; y(1)=9; disp(e.CriterionValues); disp(e.OptimalY(1))

T=table(rand(3,1),rand(3,1)); x=T.Var1; x(1)=0; M=T{:,:}; M(1,1)=5; y=T{:,2}; y(2)=0; r=T{1,:}; r(1)=3; V=T.Variables; V(2)=1; disp(T)

T=table(rand(3,1),rand(3,1)); z=table2array(T(:,1:2)); z(:,1)=-z(:,1); w=T.(2); w(3)=0; A=T{:,1:2}; for j=1:2, A(:,j)=A(:,j)/max(A(:,j)); end, disp(T)

x=rand(1,3); f=@(v) v; y=f(x); y(1)=0; g=@() x; z=g(); z(2)=0; disp(x); c=cellfun(@(v) v,{x},'UniformOutput',false); c{1}(1)=4; disp(x)

[a,b]=meshgrid(1:2,1:3); a(1)=0.5; b(2)=0.25; r=repmat([1 2],1,1); r(1)=0.5; i=eye(2); i(2)=0.5; s=size(a); s(1)=s(1)/2; n=1:3; n(2)=n(2)/4; f=find([0 1 1]); f(1)=0.5;

load fisheriris, X=meas; X(1)=0; s=species; s{1}='x'; disp(meas(1)); disp(species{1}); [c,sc]=pca(meas); sc(:,1)=-sc(:,1); P=sc(:,1:2); P(1)=0; disp(sc(1))

x=rand(4,1); save('t.mat','x'); S=load('t.mat'); y=S.x; y(1)=0; disp(S.x); S.x(2)=0; disp(y)

ns=createns(rand(5,2)); X=ns.X; X(1)=0; disp(ns.X(1)>0); [c,U]=fcm(rand(9,2),2,[2 20 1e-5 0]); U(1)=0; o=statset('MaxIter',5); p=o; p.MaxIter=9; disp(o.MaxIter)

c=categorical({'a';'b';'a'}); d=c; d(1)='b'; disp(c); T=table(c); e=T.c; e(2)='a'; disp(T)

A=rand(2,2,2); B=A(:,:,1); B(1)=0; C=permute(A,[2 1 3]); C(2)=0; v=A(:); v(3)=0; s=squeeze(A(1,:,:)); s(1)=0; disp(A)

for x=rand(2,2), x(1)=0; disp(x), end, M=rand(2,2); for c=M, c(1)=0; end, disp(M); q={[1 2]}; for k=q, k{1}(1)=5; end, disp(q{1})

S=struct('a',{1,2}); for s=S, s.a=0; end, disp([S.a])

for n=["a" "b"], disp(n), end, for ch='xy', disp(ch), end, for c={1 2;3 4}, disp(c{2}), end, for b=[true false], disp(b), end

for u=uint8([1 200]), disp(u+100), end, for g=categorical({'a','b'}), disp(g), end, for z=[], disp(1), end, for p=zeros(0,3), disp(2), end

X=rand(6,2); m=mean(X); X2=X; X=X-m; X(1,1)=0; Y=X2*1; Y(1)=0; Z=X2+0; W=X2.^1; W(1)=0; a=abs(X2); a(1)=0; s=sum(X2,3); s(1)=0; k=sort(X2,3); k(2)=0; disp(X2)

rng(1); X=rand(20,2); o=statset('MaxIter',50); o.Display='off'; i=kmeans(X,2,'Options',o); p.opt=statset('Display','off'); p.opt.MaxIter=30; j=kmeans(X,2,'Options',p.opt); q=statset; q.MaxIter=200; g=fitgmdist(X,1,'Options',q); fprintf('%d\n',o.MaxIter);

X=rand(20,2); o=statset('MaxIter',50); i=kmeans(X,2,'Options',o); j=kmeans(X,2,'Options',statset('MaxIter',9)); k=f(X,o);
function k=f(X,o), k=kmeans(X,2,'Options',o); end

X=rand(20,2); [i,C,s,D,m,info]=kmedoids(X,2); disp(info.algorithm); disp(info.iterations);

rng(3); s=rng; a=rand; rng(s); b=rand; t=rng; disp(t.Seed); disp(t.Type); c=rand; rng(t); d=rand;

X=rand(20,2); o=fcmOptions('NumClusters',2,'Verbose',false); o.Exponent=1.5; [C,U,J,info]=fcm(X,o); n=info.OptimalNumClusters;

[Y,ps]=mapminmax(rand(2,5)); ps.ymin=0; Z=mapminmax('apply',rand(2,3),ps); disp(ps.xmax)

writematrix(rand(3,2),'d.csv'); M=table2array(readtable('d.csv')); M(1,:)=0; x=readtable('d.csv').Var1; x(1)=0; N=readmatrix('d.csv'); N(1)=0;

writematrix(rand(3,2),'a.csv'); writematrix(rand(2,2),'b.csv'); for f=dir('*.csv')', X=readmatrix(f.name); fprintf('%s %d\n',f.name,size(X,1)); end

S=struct('a',{1,2},'v',{[1 2],[3 4]}); for s=S, s.a=0; s.v(1)=9; disp(s.v*s.v'); end, disp([S.a]); disp([S.v])

for c={1 2;3 4}, disp(c{2}), end, for u=uint8([1 200]), disp(u+100), end, for w=["a" "b";"c" "d"], disp(w(2)), end

g=categorical({'a';'b';'a'}); for k=unique(g)', disp(sum(g==k)); fprintf('%s\n',char(k)); end, for k=categories(g)', disp(k{1}), end

I=uint8([1 2;3 1]); for v=unique(I)', disp(nnz(I==v)); end, for s=single([1 2]), disp(class(s)); end, for z=[1i 2], disp(z), end

T=table(["a";"b";"a"],[1;2;3]); for n=unique(T.Var1)', fprintf('%s %g\n',n,mean(T.Var2(T.Var1==n))); end, for v=T.Properties.VariableNames, disp(v{1}), end

for c={'a';'b'}, disp(numel(c)), end, for r=['ab';'cd'], disp(r), end

c(1).z=1; c(2).z=2; [c.p]=deal([]); c(1).p(end+1)=4; disp(numel(c)); disp(c(2).p)

c=struct('z',{1,2}); v=[1 2]; [c.q]=deal(rand(1,2)); [c.v]=deal(v); c(1).q(1)=0; c(2).v(2)=0.5; disp(c(2).q); disp(v); disp(c(1).v)
